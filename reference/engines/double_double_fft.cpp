#include "reference/engines/double_double_fft.hpp"

#include "cases/input/exact_math.hpp"
#include "cases/lengths.hpp"
#include "core/parallel.hpp"
#include "reference/engines/rotation.hpp"

namespace fftcheck {
namespace {

template <class Body>
void for_each_index(std::int64_t count, int threads, Body body) {
  parallel_for(count, array_grain / 4, threads, [&](std::int64_t begin, std::int64_t end) {
    for (auto i = begin; i < end; ++i) body(i);
  });
}

void reverse_index_bits(std::span<WideComplex> line) {
  for (std::size_t i = 1, reversed = 0; i < line.size(); ++i) {
    std::size_t bit = line.size() / 2;
    for (; (reversed & bit) != 0; bit /= 2) reversed ^= bit;
    reversed |= bit;
    if (i < reversed) std::swap(line[i], line[reversed]);
  }
}

}  // namespace

std::int64_t WideFft::padded_length(std::int64_t length) {
  if (is_power_of_two(length)) return length;
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(2 * length - 1)));
}

WideFft::WideFft(std::int64_t length, int threads) : twiddles_(padded_length(length) / 2) {
  const std::int64_t padded = padded_length(length);
  const RotationTable<DoubleDouble> turn(padded);
  for_each_index(padded / 2, threads, [&](auto i) {
    twiddles_[i] = turn.times({1, 0}, i).conjugate();
  });
  if (padded == length) return;

  // jk = (j^2 + k^2 - (k - j)^2) / 2 makes the transform a convolution with exp(i pi j^2 / n).
  const RotationTable<DoubleDouble> half_turn(2 * length);
  chirp_.resize(length);
  kernel_.assign(padded, {0, 0});
  const double scale = 1 / static_cast<double>(padded);
  for_each_index(length, threads, [&](auto j) {
    const WideComplex value = half_turn.times({1, 0}, multiply_mod(j, j, 2 * length));
    chirp_[j] = value.conjugate();
    kernel_[j] = kernel_[(padded - j) % padded] = {value.re * scale, value.im * scale};
  });
  radix2(kernel_, threads);
}

void WideFft::radix2(std::span<WideComplex> line, int threads) const {
  reverse_index_bits(line);
  const std::int64_t pairs = std::ssize(line) / 2;
  for (std::int64_t half = 1, step = pairs; half <= pairs; half *= 2, step /= 2) {
    for_each_index(pairs, threads, [&](auto pair) {
      const std::int64_t k = pair & (half - 1);
      WideComplex& even = line[2 * pair - k];
      WideComplex& odd = line[2 * pair - k + half];
      const WideComplex turned = k == 0 ? odd : odd * twiddles_[k * step];
      odd = even - turned;
      even = even + turned;
    });
  }
}

void WideFft::forward(std::span<WideComplex> line, int threads) const {
  if (chirp_.empty()) return radix2(line, threads);
  const std::int64_t length = std::ssize(chirp_);
  for_each_index(length, threads, [&](auto j) { line[j] = line[j] * chirp_[j]; });
  radix2(line, threads);
  // Between two conjugations, a forward transform is the backward one.
  for_each_index(std::ssize(line), threads,
                 [&](auto k) { line[k] = (line[k] * kernel_[k]).conjugate(); });
  radix2(line, threads);
  for_each_index(length, threads, [&](auto k) { line[k] = line[k].conjugate() * chirp_[k]; });
}

}  // namespace fftcheck
