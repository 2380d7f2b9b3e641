#include "reference/transform/hermitian.hpp"

#include <algorithm>
#include <cmath>

#include "reference/transform/fitting.hpp"
#include "reference/transform/magnitude.hpp"

namespace fftcheck {

double non_hermitian_share(const Case& c, std::span<const double> input) {
  const auto size = static_cast<std::size_t>(input_layout(c).item_scalars());
  double largest = 0;
  for (; !input.empty(); input = input.subspan(size)) {
    const Array<double> item = fitted(c, input.first(size));
    std::vector<double> removed(item.begin(), item.end());
    keep_hermitian_part(c.shape, std::span(removed));
    for (std::size_t i = 0; i < item.size(); ++i) removed[i] -= item[i];
    const double whole = magnitude_of(item, 2).rms;
    if (whole > 0) largest = std::max(largest, magnitude_of(removed, 2).rms / whole);
  }
  return largest;
}

double asymmetry_from_rounding(const Case& c) {
  return 2 * format_of(c.precision).unit_roundoff *
         std::sqrt(std::log2(2.0 * static_cast<double>(points(c))));
}

// Along a row, the DC plane adds a constant, and the Nyquist plane one of alternating sign. So the
// even and the odd places may each have a constant of their own if there is a Nyquist plane.
void adopt_symmetric_planes(const Shape& shape, std::span<const double> actual,
                            std::span<double> expected) {
  const auto length = static_cast<std::size_t>(shape.back());
  const std::size_t step = length % 2 == 0 ? 2 : 1;
  for (std::size_t row = 0; row < actual.size(); row += length) {
    for (std::size_t first = row; first < row + step; ++first) {
      // A running mean, since a plain sum over a long row would round too much.
      long double mean = 0, count = 0;
      for (std::size_t i = first; i < row + length; i += step)
        mean += (actual[i] - expected[i] - mean) / ++count;
      for (std::size_t i = first; i < row + length; i += step)
        expected[i] += static_cast<double>(mean);
    }
  }
}

}  // namespace fftcheck
