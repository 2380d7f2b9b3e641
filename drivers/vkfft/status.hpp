// What a VkFFTResult means.
#pragma once

#include <string_view>

namespace fftcheck::vkfft {

// Throws Unsupported, OutOfMemory or LibraryError, naming the call and the status.
void check(int status, std::string_view call);

}  // namespace fftcheck::vkfft
