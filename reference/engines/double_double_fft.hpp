// One complex transform of any length in double-double: radix 2 for powers of two, and Bluestein's
// convolution on top of it for the rest.
#pragma once

#include <cstdint>
#include <span>

#include "core/array.hpp"
#include "reference/engines/arithmetic.hpp"

namespace fftcheck {

class WideFft {
 public:
  WideFft(std::int64_t length, int threads);

  // The power of two that a transform of this length works in.
  static std::int64_t padded_length(std::int64_t length);

  // `line` has the padded length, with zeros after the values. The exponent's sign is negative.
  void forward(std::span<WideComplex> line, int threads) const;

 private:
  void radix2(std::span<WideComplex> line, int threads) const;

  Array<WideComplex> twiddles_;
  Array<WideComplex> chirp_, kernel_;  // empty for a power of two
};

}  // namespace fftcheck
