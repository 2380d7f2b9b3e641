#include "drivers/backends/vkfft/parameters.hpp"

#include <fmt/core.h>

#include <map>

#include "drivers/api/driver.hpp"

namespace fftcheck::vkfft {

void check(int status, std::string_view call) {
  if (status == 0) return;
  // By number: 1.2.26 has no function that names them.
  static const std::map<int, std::string_view> names = {
      {1, "MALLOC_FAILED"},
      {2, "INSUFFICIENT_CODE_BUFFER"},
      {3, "INSUFFICIENT_TEMP_BUFFER"},
      {3001, "UNSUPPORTED_RADIX"},
      {3002, "UNSUPPORTED_FFT_LENGTH"},
      {3003, "UNSUPPORTED_FFT_LENGTH_R2C"},
      {3004, "UNSUPPORTED_FFT_LENGTH_R2R"},
      {3005, "UNSUPPORTED_FFT_OMIT"},
      {4001, "FAILED_TO_ALLOCATE"},
      {4002, "FAILED_TO_MAP_MEMORY"},
      {4003, "FAILED_TO_ALLOCATE_COMMAND_BUFFERS"},
      {4004, "FAILED_TO_BEGIN_COMMAND_BUFFER"},
      {4005, "FAILED_TO_END_COMMAND_BUFFER"},
      {4006, "FAILED_TO_SUBMIT_QUEUE"},
      {4007, "FAILED_TO_WAIT_FOR_FENCES"},
      {4008, "FAILED_TO_RESET_FENCES"},
      {4009, "FAILED_TO_CREATE_DESCRIPTOR_POOL"},
      {4013, "FAILED_SHADER_PREPROCESS"},
      {4014, "FAILED_SHADER_PARSE"},
      {4015, "FAILED_SHADER_LINK"},
      {4016, "FAILED_SPIRV_GENERATE"},
      {4023, "FAILED_TO_CREATE_COMMAND_POOL"},
      {4025, "FAILED_TO_ALLOCATE_MEMORY"},
      {4030, "FAILED_TO_CREATE_PROGRAM"},
      {4031, "FAILED_TO_COMPILE_PROGRAM"},
      {4033, "FAILED_TO_GET_CODE"},
      {4034, "FAILED_TO_DESTROY_PROGRAM"},
      {4035, "FAILED_TO_LOAD_MODULE"},
      {4039, "FAILED_TO_LAUNCH_KERNEL"},
  };
  const auto name = names.find(status);
  const std::string message = name == names.end() ? fmt::format("{} returned {}", call, status)
                                                  : fmt::format("{} returned VKFFT_ERROR_{} ({})",
                                                                call, name->second, status);
  if (status >= 3001 && status <= 3005) throw Unsupported(message);
  if (status == 1 || status == 4001 || status == 4025) throw OutOfMemory(message);
  throw LibraryError(message);
}

}  // namespace fftcheck::vkfft
