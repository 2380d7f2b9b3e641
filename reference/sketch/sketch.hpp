// Reduces the evidence of a wrong output to a sketch of bounded size.
#pragma once

#include <algorithm>
#include <span>

#include "core/sketch.hpp"
#include "reference/accuracy/compare.hpp"

namespace fftcheck {

// The evidence must hold values. It takes up to 56 bytes for each of them while it works.
Sketch make_sketch(const WrongOutput& evidence, int threads);

// What the two halves of a sketch share: sketch.cpp draws values, sketch_spectrum.cpp their
// spectra.
//
// Odd, so that the absolute frequencies of a power of two fill them exactly.
inline constexpr std::int64_t line_cells = 257, map_cells = 65;

// Leaves room to subtract and to sum garbage. What is not finite becomes a NaN.
inline double tamed(double value) {
  return std::isfinite(value) ? std::clamp(value, -1e299, 1e299) : std::nan("");
}

inline Stretch whole_axis(std::size_t axis, std::int64_t length, std::int64_t most_cells) {
  return {static_cast<std::int64_t>(axis), 0, length, std::min(length, most_cells)};
}

// Steps to the next position in row-major order.
inline void advance(Shape& position, const Shape& extents) {
  for (std::size_t axis = extents.size(); axis-- > 0 && ++position[axis] == extents[axis];)
    position[axis] = 0;
}

Levels linear_levels(std::span<const double> values);
Levels logarithmic_levels(std::span<const double> values);

// Needs the sketch's extents and slice.
void add_spectra(Sketch& sketch, const WrongOutput& evidence, int threads);

}  // namespace fftcheck
