// What the errors of a sine or cosine would do to FFTs that take their twiddles from it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace fftcheck::probe {

// The lengths, in order, whose fast-math FFT would exceed our bound, and whose own angles are to
// blame: those that no shorter length has. `errors` are absolute, in the order of twiddle_tables.
std::vector<std::int64_t> broken_lengths(std::span<const double> errors);

}  // namespace fftcheck::probe
