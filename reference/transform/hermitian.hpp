// The symmetry that a halved spectrum needs for its transform to be real.
#pragma once

#include <span>

#include "cases/case.hpp"
#include "cases/input/position.hpp"

namespace fftcheck {

// Averages the DC and Nyquist planes of one item with their conjugate mirror images. `shape` is the
// logical one.
template <class Real>
void keep_hermitian_part(const Shape& shape, std::span<Real> spectrum) {
  Shape extents = shape;
  const std::int64_t row = extents.back() = shape.back() / 2 + 1;
  for (std::int64_t start = 0; 2 * start < std::ssize(spectrum); start += row) {
    const std::int64_t mirror = Position::at(extents, start).mirrored(extents).flat;
    if (mirror < start) continue;
    for (const std::int64_t column : {std::int64_t{0}, row - 1}) {
      if (!in_symmetric_plane(column, shape.back())) continue;
      Real* here = &spectrum[2 * (start + column)];
      Real* there = &spectrum[2 * (mirror + column)];
      const Real re = (here[0] + there[0]) * Real(0.5);
      const Real im = (here[1] - there[1]) * Real(0.5);
      there[0] = here[0] = re;
      there[1] = -im;
      here[1] = im;
    }
  }
}

// The L2 norm of what keep_hermitian_part() would remove, relative to that of the whole: the
// largest over the items in `input`.
double non_hermitian_share(const Case& c, std::span<const double> input);

// A spectrum that came out of a forward transform is symmetric only to within this share.
double asymmetry_from_rounding(const Case& c);

// Moves `expected`, the real output of a c2r transform, as near to `actual` as it can get by
// changing only the DC and Nyquist planes of its spectrum. Nothing else can come of asymmetric
// input.
void adopt_symmetric_planes(const Shape& shape, std::span<const double> actual,
                            std::span<double> expected);

}  // namespace fftcheck
