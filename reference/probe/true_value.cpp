#include "reference/probe/judge.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace fftcheck::probe {
namespace {

using Wide = long double;
using Measure = Promise::Measure;

// x + y - nearest, with what the sum itself drops (Knuth's two-sum).
Wide sum_residual(Wide x, Wide y, Wide nearest) {
  const Wide sum = x + y;
  const Wide y_part = sum - x;
  return (sum - nearest) + ((x - (sum - y_part)) + (y - y_part));
}

// The host's IEEE operations in T round correctly, and a fused multiply-add gives their residuals.
template <class T>
TrueValue true_value_in(ProbeKind operation, Precision precision, const Operands& operands) {
  const auto a = static_cast<T>(operands.a), b = static_cast<T>(operands.b);
  const Wide x = a, y = b;
  switch (operation) {
    case ProbeKind::add: return {precision, a + b, sum_residual(x, y, a + b)};
    case ProbeKind::mul: return {precision, a * b, std::fma(x, y, -Wide{a * b})};
    case ProbeKind::div: return {precision, a / b, std::fma(-Wide{a / b}, y, x) / y};
    case ProbeKind::sqrt: {
      const Wide root = std::sqrt(a);
      return {precision, std::sqrt(a), std::fma(-root, root, x) / (2 * root)};
    }
    case ProbeKind::fma: {
      const T fused = std::fma(a, b, static_cast<T>(operands.c));
      return {precision, fused, sum_residual(x * y, operands.c, fused) + std::fma(x, y, -(x * y))};
    }
    default: {
      const Wide value = operation == ProbeKind::sin ? std::sin(x) : std::cos(x);
      return {precision, static_cast<T>(value), value - static_cast<T>(value)};
    }
  }
}

bool is_close(const Promise& promise, const TrueValue& truth, double actual) {
  switch (promise.measure) {
    case Measure::none: return true;
    case Measure::absolute: return truth.error_of(actual) <= promise.limit;
    case Measure::ulp: return truth.error_of(actual) <= promise.limit * truth.ulp(promise.unit);
    case Measure::correctly_rounded: break;
  }
  return actual == truth.nearest ||
         (promise.rounding == Rounding::nearest_or_zero && actual == truth.toward_zero()) ||
         (promise.rounding == Rounding::either_neighbour && actual == truth.other_neighbour());
}

bool is_multiply_then_add(const Promise& promise, const Operands& operands, const TrueValue& truth,
                          double actual) {
  const TrueValue product = true_value(ProbeKind::mul, truth.precision, operands);
  if (promise.measure == Measure::ulp) {
    return truth.error_of(actual) <=
           promise.limit * (product.ulp(promise.unit) + truth.ulp(promise.unit));
  }
  const auto leads_there = [&](double rounded) {
    return is_close(promise, product, rounded) &&
           is_close(promise, true_value(ProbeKind::add, truth.precision, {rounded, operands.c}),
                    actual);
  };
  return leads_there(product.nearest) || leads_there(product.other_neighbour());
}

// A device that may flush may do so to either operand and to the result, each by itself.
bool is_flushed(const Promise& promise, ProbeKind operation, const Operands& operands,
                Precision precision, double actual) {
  const double least_normal = std::ldexp(1.0, format_of(precision).min_exponent);
  const auto flushed = [&](double x) { return std::abs(x) < least_normal ? 0 : x; };
  for (const double a : {operands.a, flushed(operands.a)}) {
    for (const double b : {operands.b, flushed(operands.b)}) {
      const TrueValue truth = true_value(operation, precision, {a, b, operands.c});
      if (is_close(promise, truth, actual) || (actual == 0 && flushed(truth.nearest) == 0))
        return true;
    }
  }
  return false;
}

}  // namespace

long double TrueValue::error_of(double actual) const {
  return std::abs((Wide{actual} - nearest) - residual);
}

long double TrueValue::ulp(Precision unit) const {
  const FloatFormat format = format_of(unit);
  const double below = toward_zero();
  const int exponent = below == 0 ? format.min_exponent : std::ilogb(below);
  return std::ldexp(Wide{1}, std::max(exponent, format.min_exponent) + 1 - format.digits);
}

double TrueValue::other_neighbour() const {
  if (residual == 0) return nearest;
  const float way = (residual > 0 ? 1.0F : -1.0F) * std::numeric_limits<float>::infinity();
  return precision == Precision::f32 ? std::nextafter(static_cast<float>(nearest), way)
                                     : std::nextafter(nearest, double{way});
}

double TrueValue::toward_zero() const {
  const double other = other_neighbour();
  return std::abs(other) < std::abs(nearest) ? other : nearest;
}

ProbeKind operation_of(ProbeKind kind, const Operands& operands) {
  switch (kind) {
    case ProbeKind::rounding:
    case ProbeKind::denormals: return operands.c == 0 ? ProbeKind::add : ProbeKind::mul;
    case ProbeKind::sin_native: return ProbeKind::sin;
    case ProbeKind::cos_native: return ProbeKind::cos;
    case ProbeKind::mad: return ProbeKind::fma;
    default: return kind;
  }
}

TrueValue true_value(ProbeKind operation, Precision precision, const Operands& operands) {
  return precision == Precision::f32 ? true_value_in<float>(operation, precision, operands)
                                     : true_value_in<double>(operation, precision, operands);
}

bool permits(const Promise& promise, ProbeKind operation, const Operands& operands,
             const TrueValue& truth, double actual) {
  if (promise.measure == Measure::absolute && std::abs(operands.a) > std::numbers::pi) return true;
  return is_close(promise, truth, actual) ||
         (promise.may_split && is_multiply_then_add(promise, operands, truth, actual)) ||
         (promise.may_flush && is_flushed(promise, operation, operands, truth.precision, actual));
}

}  // namespace fftcheck::probe
