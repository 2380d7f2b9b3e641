// Patterns in which the output is the right answer, scaled or rearranged.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "cases/input/position.hpp"
#include "reference/patterns/pattern.hpp"

namespace fftcheck {
namespace {

// Whether the output equals guess(position) everywhere, walking an array of `extents`.
template <class Guess>
bool matches(const ErrorView& view, const Shape& extents, Guess guess, double slack = 1) {
  for (Position at; at.flat < view.size(); at.advance(extents)) {
    if (!view.negligible(view.actual(at.flat) - guess(at), slack)) return false;
  }
  return true;
}

std::string describe_factor(std::complex<double> factor, double n, double precision) {
  const std::array<std::pair<double, const char*>, 4> named = {
      {{n, "N"}, {1 / n, "1/N"}, {std::sqrt(n), "sqrt(N)"}, {1 / std::sqrt(n), "1/sqrt(N)"}}};
  for (const auto& [value, name] : named) {
    if (std::abs(factor - value) <= precision * value)
      return fmt::format("{}, with N = {}", name, n);
  }
  if (std::abs(factor.imag()) > precision * std::abs(factor)) {
    return fmt::format("{:.8g}{:+.8g}i", factor.real(), factor.imag());
  }
  if (std::abs(factor.real() - 1) < 1e-4) return fmt::format("1 {:+.3g}", factor.real() - 1);
  return fmt::format("{:.6g}", factor.real());
}

// By least squares. The second round fits what the first left over, which f64 needs.
std::complex<double> fit_factor(const ErrorView& view) {
  std::complex<double> factor = 0;
  for (int round = 0; round < 2; ++round) {
    std::complex<double> overlap = 0;
    double energy = 0;
    for (std::int64_t i = 0; i < view.size(); ++i) {
      const std::complex<double> expected = view.expected(i) / view.tolerance();
      overlap +=
          (view.actual(i) - factor * view.expected(i)) / view.tolerance() * std::conj(expected);
      energy += std::norm(expected);
    }
    factor += overlap / energy;
  }
  return factor;
}

std::optional<Pattern> constant_factor(const ErrorView& view) {
  double peak = 0;
  std::int64_t sizeable = 0;
  for (std::int64_t i = 0; i < view.size(); ++i) {
    const double square = std::norm(view.expected(i) / view.tolerance());
    peak = std::max(peak, square);
    sizeable += square > 16 ? 1 : 0;
  }
  const std::complex<double> factor = fit_factor(view);
  // Any single value is some multiple of any other.
  if (sizeable < 2) return std::nullopt;
  // The factor must account for the error, and not just shave it to under the tolerance.
  const double precision = 1 / std::sqrt(peak);
  if (std::abs(factor - 1.0) < 2 * precision) return std::nullopt;
  if (!matches(
          view, view.extents(), [&](const Position& at) { return factor * view.expected(at.flat); },
          std::abs(factor))) {
    return std::nullopt;
  }
  return Pattern{"constant-factor",
                 "the output is the right one times " +
                     describe_factor(factor, roundtrip_scale(view.step()), precision)};
}

std::optional<Pattern> reversal(const ErrorView& view) {
  const Shape& extents = view.extents();
  const auto negated = [&](const Position& at) {
    std::int64_t flat = 0;
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      flat = flat * extents[axis] + (extents[axis] - at.along[axis]) % extents[axis];
    }
    return view.expected(flat);
  };
  if (matches(view, extents, negated)) {
    return Pattern{
        "reversed",
        "element k holds the value of element -k, as from a transform in the other direction"};
  }
  if (matches(view, extents,
              [&](const Position& at) { return view.expected(view.size() - 1 - at.flat); })) {
    return Pattern{"reversed", "the right values come in reverse order"};
  }
  return std::nullopt;
}

std::optional<Pattern> swapped_axes(const ErrorView& view) {
  const Shape& extents = view.extents();
  if (extents.size() > 4) return std::nullopt;
  std::vector<std::size_t> order(extents.size());
  std::iota(order.begin(), order.end(), 0);
  Shape strides(extents.size(), 1);
  for (std::size_t axis = extents.size() - 1; axis > 0; --axis)
    strides[axis - 1] = strides[axis] * extents[axis];
  while (std::next_permutation(order.begin(), order.end())) {
    Shape permuted;
    std::string names;
    for (const auto axis : order) {
      permuted.push_back(extents[axis]);
      names += fmt::format("{}{}", names.empty() ? "" : ", ", axis);
    }
    const auto source = [&](const Position& at) {
      std::int64_t flat = 0;
      for (std::size_t i = 0; i < order.size(); ++i) flat += at.along[i] * strides[order[i]];
      return view.expected(flat);
    };
    if (matches(view, permuted, source)) {
      return Pattern{"axes-swapped",
                     "the right values are stored with the axes in the order " + names};
    }
  }
  return std::nullopt;
}

// Whether the error is too large to be rounding. Near the tolerance, any arrangement of nearly
// equal values would match.
bool is_gross(const ErrorView& view) {
  return !matches(
      view, view.extents(), [&](const Position& at) { return view.expected(at.flat); }, 4);
}

}  // namespace

std::optional<Pattern> pattern_of_values(const ErrorView& view) {
  if (matches(
          view, view.extents(), [](const Position&) { return std::complex<double>(); }, 0)) {
    return Pattern{"zeros", "the output is all zeros"};
  }
  if (auto pattern = constant_factor(view)) return pattern;
  if (!is_gross(view)) return std::nullopt;
  if (view.complex() && matches(view, view.extents(), [&](const Position& at) {
        return std::conj(view.expected(at.flat));
      })) {
    return Pattern{"conjugated", "the output is the complex conjugate of the right one"};
  }
  if (auto pattern = reversal(view)) return pattern;
  return swapped_axes(view);
}

}  // namespace fftcheck
