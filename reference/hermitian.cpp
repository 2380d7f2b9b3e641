#include "reference/hermitian.hpp"

#include <algorithm>
#include <cmath>

#include "cases/layout.hpp"
#include "reference/compare.hpp"

namespace fftcheck {

double non_hermitian_share(const Case& c, std::span<const double> input) {
  const auto size = static_cast<std::size_t>(input_layout(c).item_scalars());
  double largest = 0;
  for (; !input.empty(); input = input.subspan(size)) {
    const auto item = input.first(size);
    std::vector<double> removed(item.begin(), item.end());
    keep_hermitian_part(c.shape, std::span(removed));
    for (std::size_t i = 0; i < size; ++i) removed[i] -= item[i];
    const double whole = magnitude_of(item, 2).rms;
    if (whole > 0) largest = std::max(largest, magnitude_of(removed, 2).rms / whole);
  }
  return largest;
}

}  // namespace fftcheck
