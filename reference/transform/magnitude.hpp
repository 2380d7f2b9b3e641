// How large the values of an array are, which is what errors and bounds are relative to.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "core/array.hpp"

namespace fftcheck {

// Of the elements' absolute values.
struct Magnitude {
  double rms = 0;
  double peak = 0;
};
Magnitude magnitude_of(std::span<const double> values, int components, int threads = 1);

// One result for each run of array_grain elements, in order.
template <class Measure>
auto measure_runs(std::int64_t count, int threads, Measure measure) {
  std::vector<decltype(measure(0, 0))> results((count + array_grain - 1) / array_grain);
  parallel_for(count, array_grain, threads,
               [&](auto begin, auto end) { results[begin / array_grain] = measure(begin, end); });
  return results;
}

// The power of two at or below a positive normal number.
inline double binade(double value) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & 0x7ff0000000000000);
}

}  // namespace fftcheck
