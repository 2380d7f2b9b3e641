// The probes as evidence about a failing FFT.
#pragma once

#include "harness/targets.hpp"

namespace fftcheck {

// The quick arithmetic probes (no work-group sweep) on the API and device behind an FFT target;
// empty if that API has no probe worker. None starts after the deadline, so the native sine and
// cosine, rounding and denormals come first.
std::vector<Result> probe_arithmetic(const Target& fft_target, double timeout, Deadline deadline);

}  // namespace fftcheck
