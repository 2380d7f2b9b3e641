// Elementary functions from IEEE basic operations alone, so that they give the same bits on every
// platform, which no libm does. They are accurate to a few units in the last place. Changing them
// changes the data behind case names.
#pragma once

#include <cstdint>

namespace fftcheck {

// Not std::complex, whose product may be fused or call into a run-time library.
struct Pair {
  double re = 0, im = 0;
};

inline Pair operator*(Pair a, Pair b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
inline Pair operator*(double a, Pair b) { return {a * b.re, a * b.im}; }

// exp(2 pi i numerator / denominator), for 0 <= numerator < denominator < 2^59.
Pair rotation(std::int64_t numerator, std::int64_t denominator);

double exact_exp(double x);
double exact_log(double x);

// a * b mod m, for a and b in [0, m) and m below 2^60.
std::int64_t multiply_mod(std::int64_t a, std::int64_t b, std::int64_t m);

}  // namespace fftcheck
