// The reference in double-double. Every kind becomes complex transforms along one axis at a time.
#include <algorithm>

#include "cases/layout.hpp"
#include "cases/lengths.hpp"
#include "core/parallel.hpp"
#include "reference/engine.hpp"
#include "reference/engines/double_double_fft.hpp"
#include "reference/engines/rotation.hpp"
#include "reference/hermitian.hpp"

namespace fftcheck {
namespace {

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

int peak_exponent(std::span<const double> values) {
  double peak = 0;
  for (const double value : values) peak = std::max(peak, std::abs(value));
  return peak > 0 && std::isfinite(peak) ? std::ilogb(peak) : 0;
}

class DoubleDoublePlan : public ReferencePlan {
 public:
  DoubleDoublePlan(const Case& step, int threads) : step_(step), threads_(threads) {
    const Kind kind = step.kind;
    const Shape extents = (kind == Kind::r2c ? output_layout(step) : input_layout(step)).extents;
    std::int64_t stride = 1;
    for (std::size_t axis = extents.size(); axis-- > 0; stride *= extents[axis]) {
      passes_.emplace_back(is_halved(kind) && !passes_.empty() ? Kind::c2c : kind,
                           is_backward(step) || is_r2r(kind), step.shape[axis], stride, threads);
    }
    if (kind == Kind::c2r) std::reverse(passes_.begin(), passes_.end());
  }

  void execute(std::span<const double> items, double* high, double* low) const override {
    const auto size = static_cast<std::size_t>(input_layout(step_).item_scalars());
    const double divisor = roundtrip_scale(step_);
    for (; !items.empty(); items = items.subspan(size)) {
      // A pair has only a double's range, so each item is brought near 1 and back.
      const int exponent = peak_exponent(items.first(size));
      for (DoubleDouble value : transform(items.first(size), -exponent)) {
        if (step_.normalize) value = value / divisor;
        *high++ = std::ldexp(value.high, exponent);
        if (low != nullptr) *low++ = std::ldexp(value.low, exponent);
      }
    }
  }

 private:
  Array<DoubleDouble> transform(std::span<const double> item, int exponent) const {
    Array<DoubleDouble> values(item.size());
    for (std::size_t i = 0; i < item.size(); ++i) values[i] = std::ldexp(item[i], exponent);
    if (step_.kind == Kind::c2r) keep_hermitian_part(step_.shape, std::span(values));
    for (const auto& pass : passes_) values = pass.apply(values, threads_);
    return values;
  }

  Case step_;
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
  static const Engine engine = {
      {"double-double", "built in", 104},
      [](const Case& step, int threads) -> std::unique_ptr<ReferencePlan> {
        return std::make_unique<DoubleDoublePlan>(step, threads);
      },
      double_double_planner_bytes};
  return engine;
}

}  // namespace fftcheck
