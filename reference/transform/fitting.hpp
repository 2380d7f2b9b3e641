// What a call on an array does around its FFT: cropping, padding, and the weights of `ortho`.
#pragma once

#include <cmath>
#include <span>

#include "cases/call.hpp"
#include "cases/input/position.hpp"
#include "core/array.hpp"

namespace fftcheck {

// One item as its FFT reads it: cropped or padded with zeros, and complex if the FFT is.
template <class Real>
Array<Real> fitted(const Case& c, std::span<const Real> item) {
  const Layout held = input_layout(c), read = input_layout(plain_transform(c));
  Array<Real> result(read.item_scalars(), Real(0));
  for (Position at; at.flat < read.item_elements(); at.advance(read.extents)) {
    if (!at.is_inside(held.extents, held.extents.size())) continue;
    std::copy_n(&item[at.within(held.extents).flat * held.components()], held.components(),
                &result[at.flat * read.components()]);
  }
  return result;
}

// A DCT or DST is orthogonal only if the elements that its mirror image leaves single are weighed
// by sqrt(2): up in the input, and down in the output. These are SciPy's weights.
template <class Real>
void weigh_ends(const Case& c, bool is_input, std::span<Real> item) {
  using std::sqrt;
  const int weighed_type = is_input ? 3 : 2;
  const bool both = c.kind == Kind::dct1;
  if (c.norm != Norm::ortho || !is_r2r(c.kind) || (!both && r2r_type(c.kind) != weighed_type))
    return;
  const Real weight = sqrt(Real(is_input ? 2 : 0.5));
  for (Position at; at.flat < std::ssize(item); at.advance(c.shape)) {
    for (std::size_t axis = 0; axis < c.shape.size(); ++axis) {
      const bool first = at.along[axis] == 0, last = at.along[axis] == c.shape[axis] - 1;
      if (both ? first || last : is_dst(c.kind) ? last : first)
        item[at.flat] = item[at.flat] * weight;
    }
  }
}

}  // namespace fftcheck
