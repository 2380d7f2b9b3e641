// The reference in double-double. Every kind becomes complex transforms along one axis at a time.
#include <algorithm>
#include <cstdint>
#include <span>

#include "cases/input/exact_math.hpp"
#include "cases/lengths.hpp"
#include "core/array.hpp"
#include "reference/transform/engines/arithmetic.hpp"
#include "reference/transform/stages.hpp"

namespace fftcheck {
namespace {

// One complex transform of any length in double-double: radix 2 for powers of two, and Bluestein's
// convolution on top of it for the rest.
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

std::int64_t fft_length(Kind kind, std::int64_t n) {
  return is_r2r(kind) ? 2 * underlying_length(kind, n) : n;
}

// Each DCT and DST is the real or imaginary part of the sum over j of
// w x[j] exp(i pi (j + a) (k + b) / N), where w is 1 if j + a is 0 or N, and otherwise 2.
struct Shifts {
  std::int64_t twice_a, twice_b;
};

Shifts shifts_of(Kind kind) {
  const int whole = is_dst(kind) ? 2 : 0;
  const int type = r2r_type(kind);
  return {type == 2 || type == 4 ? 1 : whole, type >= 3 ? 1 : whole};
}

// The transform along one axis. Only the last axis of a real transform has the kind r2c or c2r.
class AxisPass {
 public:
  // Neighbours on the axis lie `stride` elements apart.
  AxisPass(Kind kind, bool backward, std::int64_t n, std::int64_t stride, int threads)
      : kind_(kind),
        backward_(backward),
        n_(n),
        stride_(stride),
        length_(fft_length(kind, n)),
        in_{kind == Kind::c2r ? n / 2 + 1 : n, kind == Kind::c2c || kind == Kind::c2r ? 2 : 1},
        out_{kind == Kind::r2c ? n / 2 + 1 : n, kind == Kind::c2c || kind == Kind::r2c ? 2 : 1},
        fft_(length_, threads),
        shift_(is_r2r(kind) ? 4 * length_ : 1) {}

  Array<DoubleDouble> apply(const Array<DoubleDouble>& from, int threads) const {
    const std::int64_t lines = std::ssize(from) / (in_.elements * in_.components);
    const std::int64_t padded = WideFft::padded_length(length_);
    // Threads share a long line, so that only one buffer of that size is needed.
    const int inner = padded > array_grain ? threads : 1;
    const std::int64_t grain = inner > 1 ? lines : std::max<std::int64_t>(1, array_grain / padded);
    Array<DoubleDouble> to(lines * out_.elements * out_.components);
    parallel_for(lines, grain, threads, [&](std::int64_t begin, std::int64_t end) {
      Array<WideComplex> line;
      for (auto index = begin; index < end; ++index) {
        line.assign(padded, {0, 0});
        load(&from[start(in_, index)], line);
        fft_.forward(line, inner);
        store(line, &to[start(out_, index)]);
      }
    });
    return to;
  }

 private:
  struct Side {
    std::int64_t elements, components;
  };

  std::int64_t start(const Side& side, std::int64_t line) const {
    return (line / stride_ * stride_ * side.elements + line % stride_) * side.components;
  }

  // A backward transform is the forward one between two conjugations.
  WideComplex directed(const WideComplex& value) const {
    return backward_ ? value.conjugate() : value;
  }

  void load(const DoubleDouble* from, std::span<WideComplex> line) const {
    for (std::int64_t j = 0; j < in_.elements; ++j) {
      const DoubleDouble* element = from + j * stride_ * in_.components;
      WideComplex value{element[0], in_.components == 2 ? element[1] : 0};
      if (is_r2r(kind_)) {
        const Shifts shifts = shifts_of(kind_);
        if ((2 * j + shifts.twice_a) % length_ != 0) value.re = value.re * 2;
        value = shift_.times(value, 2 * j * shifts.twice_b);
      }
      line[j] = directed(value);
      if (kind_ == Kind::c2r && !in_symmetric_plane(j, n_)) line[n_ - j] = line[j].conjugate();
    }
  }

  void store(std::span<const WideComplex> line, DoubleDouble* to) const {
    for (std::int64_t k = 0; k < out_.elements; ++k) {
      DoubleDouble* element = to + k * stride_ * out_.components;
      WideComplex value = directed(line[k]);
      if (is_r2r(kind_)) {
        const Shifts shifts = shifts_of(kind_);
        value = shift_.times(value, shifts.twice_a * (2 * k + shifts.twice_b));
      }
      element[0] = is_dst(kind_) ? value.im : value.re;
      if (out_.components == 2) element[1] = value.im;
    }
  }

  Kind kind_;
  bool backward_;
  std::int64_t n_, stride_, length_;
  Side in_, out_;
  WideFft fft_;
  RotationTable<DoubleDouble> shift_;
};

class DoubleDoubleFft {
 public:
  using Real = DoubleDouble;

  // A pair has only a double's range, so each item is brought near 1 and back.
  static int exponent_of(std::span<const double> item) {
    double peak = 0;
    for (const double value : item) peak = std::max(peak, std::abs(value));
    return peak > 0 && std::isfinite(peak) ? std::ilogb(peak) : 0;
  }

  DoubleDoubleFft(const Step& step, int threads) : threads_(threads) {
    const Kind kind = step.kind;
    const Shape& extents = (kind == Kind::r2c ? step.target : step.source).extents;
    std::int64_t stride = 1;
    for (std::size_t axis = extents.size(); axis-- > 0; stride *= extents[axis]) {
      passes_.emplace_back(is_halved(kind) && !passes_.empty() ? Kind::c2c : kind,
                           is_backward(step) || is_r2r(kind), step.shape[axis], stride, threads);
    }
    if (kind == Kind::c2r) std::reverse(passes_.begin(), passes_.end());
  }

  void transform(Array<Real>& from, Array<Real>& to) const {
    to = std::move(from);
    from.clear();
    for (const auto& pass : passes_) to = pass.apply(to, threads_);
  }

 private:
  int threads_;
  std::vector<AxisPass> passes_;
};

// For each axis: a line and the twiddles, and for Bluestein's algorithm its kernel and chirp.
double double_double_planner_bytes(const Case& c) {
  double bytes = 0;
  for (const auto n : c.shape) {
    const std::int64_t length = fft_length(c.kind, n);
    bytes += static_cast<double>(WideFft::padded_length(length)) * sizeof(WideComplex) *
             (is_power_of_two(length) ? 1.5 : 3);
  }
  return bytes;
}

}  // namespace

const Engine& double_double_engine() {
  static const Engine engine = {{"double-double", "built in", 104},
                                StagedPlan<DoubleDoubleFft>::make,
                                double_double_planner_bytes};
  return engine;
}

}  // namespace fftcheck
