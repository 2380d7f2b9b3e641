// A small mixed-radix FFT with hooks, for faults that lie inside a transform. It works in the
// case's own precision, with Stockham passes up to radix 13 and Bluestein's algorithm beyond.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <vector>

#include "cases/case.hpp"

namespace fftcheck::fault {

using Complex = std::complex<double>;
using Root = std::complex<long double>;

// exp(-2 pi i k / n)
Root exact_root(std::int64_t k, std::int64_t n);

struct Pass {
  std::int64_t radix = 1;
  std::int64_t done = 1;  // the product of the earlier passes' radices
};

// With these defaults the transform is correct.
struct Hooks {
  using RootSource = std::function<Root(std::int64_t k, std::int64_t n)>;

  RootSource twiddle = exact_root;    // entry k of the table for length n
  RootSource butterfly = exact_root;  // constant k of radix n
  // exp(-pi i k^2 / n)
  RootSource chirp = [](std::int64_t k, std::int64_t n) { return exact_root(k * k, 2 * n); };
  // Bluestein's convolution takes the first power of two from here.
  std::function<std::int64_t(std::int64_t n)> padded = [](std::int64_t n) { return 2 * n - 1; };
  std::function<bool(const Pass&)> skips_twiddles;
  // What reaches memory when a pass stores `value` at `index`, where `old` was.
  std::function<Complex(const Pass&, std::int64_t index, Complex value, Complex old)> store;
  bool rounds_toward_zero = false;
  std::size_t max_axes = max_rank;  // counted from the fastest
};

// The whole batch of a c2c, r2c or c2r step in f32 or f64, as logical arrays.
std::vector<Complex> own_transform(const Case& step, const std::vector<Complex>& input,
                                   const Hooks& hooks);

}  // namespace fftcheck::fault
