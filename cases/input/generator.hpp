// The input data of a case. Each value depends only on the case and its logical position, so any
// part can be made alone, and layouts, platforms and releases all get the same bits.
#pragma once

#include <cstdint>
#include <span>

#include "cases/case.hpp"
#include "cases/input/exact_math.hpp"
#include "cases/input_spec.hpp"

namespace fftcheck {

// Fills `values` with the elements of one batch item from `first` on, row-major with components
// interleaved, and rounded to the case's precision. Not for synthesised or file input.
void generate_input(const Case& c, std::int64_t item, std::int64_t first, std::span<double> values);

// The same for the spectrum of a synthesised input, shaped like the case's output and not rounded.
void generate_spectrum(const Case& c, std::int64_t item, std::int64_t first,
                       std::span<double> values);

// Before rounding, a chirp is `factor` times, for each axis, exp(i pi (j^2 + shift j) / n).
struct Chirp {
  Pair factor;
  Shape shifts;  // in [0, 2n)
};
Chirp chirp_of(const Case& c, std::int64_t item);

}  // namespace fftcheck
