// Roots of unity in wide arithmetic.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "reference/engines/arithmetic.hpp"

namespace fftcheck {

// exp(2 pi i m / period), for 0 <= m < period < 2^53.
template <class Real>
ComplexOf<Real> root_of_unity(std::int64_t m, std::int64_t period);
template <>
ComplexOf<long double> root_of_unity(std::int64_t m, std::int64_t period);
template <>
WideComplex root_of_unity(std::int64_t m, std::int64_t period);

// The same as a product of table entries, one for each group of bits of m: a wide sine for each of
// billions of elements would take many minutes.
template <class Real>
class RotationTable {
 public:
  explicit RotationTable(std::int64_t period)
      : bits_(std::min(12, static_cast<int>(std::bit_width(std::uint64_t(period)) + 1) / 2)) {
    for (std::int64_t unit = 1; unit < period; unit <<= bits_) {
      auto& level = levels_.emplace_back();
      for (std::int64_t m = 0; m < period && level.size() < 1U << bits_; m += unit) {
        level.push_back(root_of_unity<Real>(m, period));
      }
    }
  }

  ComplexOf<Real> times(ComplexOf<Real> value, std::int64_t m) const {
    for (const auto& level : levels_) {
      value = value * level[m & ((1 << bits_) - 1)];
      m >>= bits_;
    }
    return value;
  }

 private:
  int bits_;
  std::vector<std::vector<ComplexOf<Real>>> levels_;
};

}  // namespace fftcheck
