// Numbers of about 104 bits, each the unevaluated sum of two doubles (Dekker, 1971), and complex
// numbers of any wide type. The compiler must neither fuse nor reorder these operations.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

namespace fftcheck {

// For magnitudes below 2^996. The error of a sum is relative to its larger term, which is all that
// a transform judged by norms needs.
struct DoubleDouble {
  double high, low;

  DoubleDouble() = default;
  constexpr DoubleDouble(double high_part, double low_part = 0) : high(high_part), low(low_part) {}
  explicit operator double() const { return high; }

  // For |a| >= |b|.
  static DoubleDouble ordered_sum(double a, double b) {
    const double sum = a + b;
    return {sum, b - (sum - a)};
  }

  // Without fma(), which is slow or wrong where the processor lacks it.
  static DoubleDouble exact_product(double a, double b) {
    const double a1 = upper_half(a), a2 = a - a1;
    const double b1 = upper_half(b), b2 = b - b1;
    const double product = a * b;
    return {product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2};
  }

  friend DoubleDouble operator-(DoubleDouble a) { return {-a.high, -a.low}; }
  friend DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }

  friend DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
    const double sum = a.high + b.high;
    const double from_b = sum - a.high;
    return ordered_sum(sum, (a.high - (sum - from_b)) + (b.high - from_b) + (a.low + b.low));
  }

  friend DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
    const DoubleDouble product = exact_product(a.high, b.high);
    return ordered_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
  }

  friend DoubleDouble operator/(DoubleDouble a, double b) {
    const double quotient = a.high / b;
    return ordered_sum(quotient, (a - exact_product(quotient, b)).high / b);
  }

  // For a > 0.
  friend DoubleDouble sqrt(DoubleDouble a) {
    const double root = std::sqrt(a.high);
    return ordered_sum(root, (a - exact_product(root, root)).high / (2 * root));
  }

 private:
  static double upper_half(double x) {
    const double spread = x * (0x1p27 + 1);
    return spread - (spread - x);
  }
};

// std::complex is defined only for the built-in types.
template <class Real>
struct ComplexOf {
  Real re, im;

  ComplexOf conjugate() const { return {re, -im}; }
  ComplexOf operator+(const ComplexOf& b) const { return {re + b.re, im + b.im}; }
  ComplexOf operator-(const ComplexOf& b) const { return {re - b.re, im - b.im}; }
  ComplexOf operator*(const ComplexOf& b) const {
    return {re * b.re - im * b.im, re * b.im + im * b.re};
  }
};

using WideComplex = ComplexOf<DoubleDouble>;

// Roots of unity in wide arithmetic.
//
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
