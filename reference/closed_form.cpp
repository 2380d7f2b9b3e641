#include "reference/closed_form.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <numbers>

#include "cases/input/generator.hpp"
#include "cases/input/position.hpp"
#include "cases/input_spec.hpp"

namespace fftcheck {
namespace {

struct WidePair {
  long double re, im;

  WidePair operator*(const WidePair& b) const {
    return {re * b.re - im * b.im, re * b.im + im * b.re};
  }
};

// exp(2 pi i m / period) as a product of table entries, one for each 12 bits of m: a long double
// sine for each of billions of elements would take many minutes.
class RotationTable {
 public:
  explicit RotationTable(std::int64_t period) {
    for (std::int64_t unit = 1; unit < period; unit <<= bits) {
      auto& level = levels_.emplace_back();
      for (std::int64_t m = 0; m < period && level.size() < 1U << bits; m += unit) {
        const long double angle = 2 * std::numbers::pi_v<long double> * m / period;
        level.push_back({std::cos(angle), std::sin(angle)});
      }
    }
  }

  WidePair times(WidePair value, std::int64_t m) const {
    for (const auto& level : levels_) {
      value = value * level[m & ((1 << bits) - 1)];
      m >>= bits;
    }
    return value;
  }

 private:
  static constexpr int bits = 12;
  std::vector<std::vector<WidePair>> levels_;
};

long double gain(const Case& c) {
  const long double root = std::sqrt(static_cast<long double>(points(c)));
  return c.normalize ? 1 / root : root;
}

}  // namespace

bool has_closed_form(const Case& c) {
  if (c.kind != Kind::c2c || c.input.kind != InputKind::chirp || c.roundtrip) return false;
  if (LDBL_MANT_DIG < format_of(c.precision).digits + 11) return false;
  const auto shift = static_cast<std::int64_t>(*parameter(c.input, "shift"));
  return std::all_of(c.shape.begin(), c.shape.end(), [&](auto n) { return (n + shift) % 2 == 0; });
}

// On one axis, the sum over j of exp(i pi (j^2 + b j) / n) is sqrt(n) exp(2 pi i (n - b^2) / 8n),
// and output k has b = shift -+ 2k.
Exact closed_form(const Case& c, std::int64_t item, std::int64_t first, std::int64_t count) {
  const Chirp chirp = chirp_of(c, item);
  std::vector<RotationTable> tables;
  for (const auto n : c.shape) tables.emplace_back(8 * n);
  Exact exact;
  exact.high.resize(2 * count);
  if (c.precision == Precision::f64) exact.low.resize(2 * count);
  const WidePair factor{gain(c) * chirp.factor.re, gain(c) * chirp.factor.im};
  Position position = Position::at(c.shape, first);
  for (std::int64_t i = 0; i < 2 * count; position.advance(c.shape)) {
    WidePair value = factor;
    for (std::size_t axis = 0; axis < c.shape.size(); ++axis) {
      const auto n = c.shape[axis];
      const auto k = position.along[axis];
      const auto b = chirp.shifts[axis] + 2 * (c.inverse ? k : n - k);
      const auto m = n - multiply_mod(b, b, 8 * n);
      value = tables[axis].times(value, m < 0 ? m + 8 * n : m);
    }
    for (const long double component : {value.re, value.im}) {
      exact.high[i] = static_cast<double>(component);
      if (!exact.low.empty()) exact.low[i] = static_cast<double>(component - exact.high[i]);
      ++i;
    }
  }
  return exact;
}

double closed_form_input_rms(const Case& c) {
  const Pair factor = chirp_of(c, 0).factor;
  return std::hypot(factor.re, factor.im);
}

Magnitude closed_form_magnitude(const Case& c) {
  const auto size = static_cast<double>(gain(c) * closed_form_input_rms(c));
  return {size, size};
}

}  // namespace fftcheck
