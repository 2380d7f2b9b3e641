#include "cases/input/exact_math.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace fftcheck {
namespace {

constexpr auto inverse_factorials = [] {
  std::array<double, 19> table{1};
  double factorial = 1;
  for (std::size_t n = 1; n < table.size(); ++n)
    table[n] = 1 / (factorial *= static_cast<double>(n));
  return table;
}();

// The sum over k of x^k / (first + k * step)!, up to the end of the table.
template <int first, int step>
double taylor(double x) {
  double sum = 0;
  for (int n = first + (18 - first) / step * step; n >= first; n -= step) {
    sum = sum * x + inverse_factorials[n];
  }
  return sum;
}

}  // namespace

Pair rotation(std::int64_t numerator, std::int64_t denominator) {
  // Reduced in integers, so that the angle keeps its accuracy near every axis.
  int quadrant = 0;
  std::int64_t rest = 4 * numerator;
  for (; 2 * rest > denominator; rest -= denominator) ++quadrant;
  const double x =
      std::numbers::pi / 2 * (static_cast<double>(rest) / static_cast<double>(denominator));
  const double sine = x * taylor<1, 2>(-(x * x));
  const double cosine = taylor<0, 2>(-(x * x));
  switch (quadrant % 4) {
    case 0: return {cosine, sine};
    case 1: return {-sine, cosine};
    case 2: return {-cosine, -sine};
    default: return {sine, -cosine};
  }
}

double exact_exp(double x) {
  if (x < -700) return 0;
  const double twos = std::floor(x / std::numbers::ln2 + 0.5);
  // The first part of ln 2 is short enough for its product to be exact.
  const double rest = (x - twos * 0x1.62e42p-1) - twos * 0x1.fdf473de6af28p-22;
  return std::ldexp(taylor<0, 1>(rest), static_cast<int>(twos));
}

double exact_log(double x) {
  int twos = 0;
  double fraction = std::frexp(x, &twos);
  if (fraction < 0.75) {
    fraction *= 2;
    --twos;
  }
  const double s = (fraction - 1) / (fraction + 1);
  double sum = 0;
  for (int n = 25; n > 0; n -= 2) sum = sum * (s * s) + 1.0 / n;
  return twos * std::numbers::ln2 + 2 * s * sum;
}

std::int64_t multiply_mod(std::int64_t a, std::int64_t b, std::int64_t m) {
  using Unsigned = std::uint64_t;
  if (m >= std::int64_t{1} << 52) {
    std::int64_t product = 0;
    for (; b > 0; b /= 2, a = 2 * a % m) product = (product + b % 2 * a) % m;
    return product;
  }
  // The quotient is nearly right, so the remainder is small and survives the wrapping.
  const auto quotient = static_cast<Unsigned>(static_cast<double>(a) * static_cast<double>(b) /
                                              static_cast<double>(m));
  auto rest = static_cast<std::int64_t>(static_cast<Unsigned>(a) * static_cast<Unsigned>(b) -
                                        quotient * static_cast<Unsigned>(m));
  while (rest < 0) rest += m;
  while (rest >= m) rest -= m;
  return rest;
}

}  // namespace fftcheck
