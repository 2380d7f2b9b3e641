// The ranges of `zeros` and `freqzeros`: what the library is told that it need not read or write.
#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "cases/layout.hpp"

namespace fftcheck {

// For canonical(): checks the ranges against the shape, and sorts them by axis.
void settle_zeros(Case& c);

// For those who add or drop an axis of the shape. The other axes keep their ranges.
void insert_axis_in_zeros(Case& c, std::size_t axis);
void erase_axis_from_zeros(Case& c, std::size_t axis);

// Calls visit(first, count) for each run of elements that lies in one of the ranges, in the first
// `items` items of a side. Both numbers count logical elements.
void for_each_zero_run(const Zeros& zeros, const Layout& side, std::int64_t items,
                       const std::function<void(std::int64_t, std::int64_t)>& visit);

// Sets the ranges to zero in `values`, which are whole items of this side.
template <class Real>
void blank(const Zeros& zeros, const Layout& side, std::span<Real> values) {
  if (zeros.empty()) return;
  const int size = side.components();
  for_each_zero_run(
      zeros, side, std::ssize(values) / side.item_scalars(),
      [&](auto first, auto count) { std::fill_n(&values[first * size], count * size, Real(0)); });
}

// Puts the true values into the ranges of an output, which are not judged. The rest is then judged
// on the scale of the whole answer, as its rounding errors are. Returns the largest true value that
// is left to judge, as a share of the largest in its item.
double excuse(const Zeros& zeros, const Layout& side, std::span<const double> expected,
              std::span<double> actual);

}  // namespace fftcheck
