#include "reference/transform/magnitude.hpp"

#include <algorithm>
#include <cmath>

namespace fftcheck {

Magnitude magnitude_of(std::span<const double> values, int components, int threads) {
  const std::int64_t elements = std::ssize(values) / components;
  const auto runs = measure_runs(elements, threads, [&](std::int64_t begin, std::int64_t end) {
    const auto run = values.subspan(begin * components, (end - begin) * components);
    double largest = 0;
    for (const double value : run) largest = std::max(largest, std::abs(value));
    if (largest == 0) return Magnitude{};
    const double scale = 1 / binade(std::max(largest, 0x1p-1000));
    double sum = 0, peak = 0;
    for (std::size_t i = 0; i < run.size(); i += components) {
      const double re = run[i] * scale, im = components == 2 ? run[i + 1] * scale : 0;
      sum += re * re + im * im;
      peak = std::max(peak, re * re + im * im);
    }
    return Magnitude{std::sqrt(sum / static_cast<double>(elements)) / scale,
                     std::sqrt(peak) / scale};
  });
  Magnitude whole;
  for (const auto& run : runs)
    whole = {std::hypot(whole.rms, run.rms), std::max(whole.peak, run.peak)};
  return whole;
}

}  // namespace fftcheck
