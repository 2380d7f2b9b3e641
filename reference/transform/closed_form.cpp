#include "reference/transform/transform.hpp"

#include <algorithm>
#include <cmath>

#include "cases/input/generator.hpp"
#include "cases/input/position.hpp"
#include "cases/input_spec.hpp"
#include "reference/transform/engines/arithmetic.hpp"
#include "reference/transform/stages.hpp"

namespace fftcheck {
namespace {

template <class Real>
Real gain(const Case& c) {
  using std::sqrt;
  return finish(Step(c), sqrt(Real(static_cast<double>(points(c)))));
}

// On one axis, the sum over j of exp(i pi (j^2 + b j) / n) is sqrt(n) exp(2 pi i (n - b^2) / 8n),
// and output k has b = shift -+ 2k.
template <class Real>
Exact gauss_sums(const Case& c, std::int64_t item, std::int64_t first, std::int64_t count) {
  const Chirp chirp = chirp_of(c, item);
  std::vector<RotationTable<Real>> tables;
  for (const auto n : c.shape) tables.emplace_back(8 * n);
  Exact exact;
  exact.high.resize(2 * count);
  if (c.precision == Precision::f64) exact.low.resize(2 * count);
  const ComplexOf<Real> factor{gain<Real>(c) * chirp.factor.re, gain<Real>(c) * chirp.factor.im};
  Position position = Position::at(c.shape, first);
  for (std::int64_t i = 0; i < 2 * count; position.advance(c.shape)) {
    ComplexOf<Real> value = factor;
    for (std::size_t axis = 0; axis < c.shape.size(); ++axis) {
      const auto n = c.shape[axis];
      const auto k = position.along[axis];
      const auto b = chirp.shifts[axis] + 2 * (c.inverse ? k : n - k);
      const auto m = n - multiply_mod(b, b, 8 * n);
      value = tables[axis].times(value, m < 0 ? m + 8 * n : m);
    }
    for (const Real component : {value.re, value.im}) {
      exact.high[i] = static_cast<double>(component);
      if (!exact.low.empty()) exact.low[i] = static_cast<double>(component - exact.high[i]);
      ++i;
    }
  }
  return exact;
}

}  // namespace

bool has_closed_form(const Case& c) {
  if (c.kind != Kind::c2c || c.input.kind != InputKind::chirp || c.roundtrip || c.realinput ||
      !c.array.empty())
    return false;
  const auto shift = static_cast<std::int64_t>(*parameter(c.input, "shift"));
  return std::all_of(c.shape.begin(), c.shape.end(), [&](auto n) { return (n + shift) % 2 == 0; });
}

Exact closed_form(const Case& c, std::int64_t item, std::int64_t first, std::int64_t count) {
  return &reference_engine() == long_double_engine()
             ? gauss_sums<long double>(c, item, first, count)
             : gauss_sums<DoubleDouble>(c, item, first, count);
}

double closed_form_input_rms(const Case& c) {
  const Pair factor = chirp_of(c, 0).factor;
  return std::hypot(factor.re, factor.im);
}

Magnitude closed_form_magnitude(const Case& c) {
  const double size = std::abs(gain<double>(c)) * closed_form_input_rms(c);
  return {size, size};
}

}  // namespace fftcheck
