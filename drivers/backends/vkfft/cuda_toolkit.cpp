#include "drivers/backends/vkfft/cuda_toolkit.hpp"

#include <filesystem>

#include "core/os/system.hpp"
#include "drivers/cuda/cuda.hpp"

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

// NOLINTBEGIN(bugprone-macro-parentheses): the last two arguments are lists with their own
#define FFTCHECK_FORWARD(name, parameters, arguments)                            \
  CUresult CUDAAPI name parameters {                                             \
    static auto* const real = FFTCHECK_FUNCTION(fftcheck::cuda::driver(), name); \
    return real arguments;                                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

FFTCHECK_FORWARD(cuDeviceGetAttribute, (int* value, CUdevice_attribute which, CUdevice device),
                 (value, which, device))
FFTCHECK_FORWARD(cuFuncSetAttribute, (CUfunction kernel, CUfunction_attribute which, int value),
                 (kernel, which, value))
FFTCHECK_FORWARD(cuLaunchKernel,
                 (CUfunction kernel, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                  unsigned by, unsigned bz, unsigned shared, CUstream stream, void** values,
                  void** extra),
                 (kernel, gx, gy, gz, bx, by, bz, shared, stream, values, extra))
FFTCHECK_FORWARD(cuMemcpyHtoD, (CUdeviceptr to, const void* from, size_t bytes), (to, from, bytes))
FFTCHECK_FORWARD(cuModuleGetFunction, (CUfunction * kernel, CUmodule code, const char* name),
                 (kernel, code, name))
FFTCHECK_FORWARD(cuModuleGetGlobal,
                 (CUdeviceptr * address, size_t* bytes, CUmodule code, const char* name),
                 (address, bytes, code, name))
FFTCHECK_FORWARD(cuModuleLoadDataEx,
                 (CUmodule * code, const void* image, unsigned count, CUjit_option* options,
                  void** values),
                 (code, image, count, options, values))
FFTCHECK_FORWARD(cuModuleUnload, (CUmodule code), (code))
