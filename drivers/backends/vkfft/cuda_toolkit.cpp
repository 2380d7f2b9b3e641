#include "drivers/backends/vkfft/cuda_toolkit.hpp"

#include <filesystem>

#include "core/os/system.hpp"

const std::string& fftcheck::vkfft::cuda_toolkit_folder() {
  static const std::string found = []() -> std::string {
    for (const std::string& folder : {os::get_variable("CUDA_PATH").value_or(""),
                                      std::string("/usr/local/cuda"), std::string("/usr")}) {
      std::error_code unreadable;
      if (!folder.empty() && std::filesystem::exists(folder + "/include/cuda_fp16.h", unreadable)) {
        return folder;
      }
    }
    return "";
  }();
  return found;
}
