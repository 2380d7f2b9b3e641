// What VkFFT expects of a CUDA installation, found at run time.
#pragma once

#include <string>

namespace fftcheck::vkfft {

// The folder that holds include/cuda_fp16.h; empty if there is none.
const std::string& cuda_toolkit_folder();

}  // namespace fftcheck::vkfft
