// What the statuses of cuFFT and hipFFT mean. They number them alike.
#pragma once

#include <string_view>

#include "drivers/cufft/parameters.hpp"

namespace fftcheck::cufft {

// `call` lacks the library's prefix. Throws OutOfMemory or LibraryError.
void check_call(Library library, int status, std::string_view call);

// The same for XtMakePlanMany, the only call that may decline: it also throws Unsupported.
void check_planning(Library library, int status);

}  // namespace fftcheck::cufft
