// The paths of clFFT, which are read from the kernels that it generates.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace fftcheck::clfft {

// Those of the programs that this process has given to OpenCL since the last call.
std::vector<std::string> take_paths();

// Why there never are any, on a platform where that is so.
std::optional<std::string> why_sources_are_unseen();

}  // namespace fftcheck::clfft
