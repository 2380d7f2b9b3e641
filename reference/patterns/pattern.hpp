// Names the pattern of a wrong output. A pattern is named only if it accounts for every element.
#pragma once

#include <complex>
#include <optional>

#include "cases/layout.hpp"
#include "core/metrics.hpp"
#include "reference/accuracy/compare.hpp"

namespace fftcheck {

Pattern no_pattern();
Pattern find_pattern(const WrongOutput& evidence);

// The worst item of some evidence, as complex numbers, for the searches for a pattern.
class ErrorView {
 public:
  using Complex = std::complex<double>;

  explicit ErrorView(const WrongOutput& evidence)
      : evidence_(evidence), layout_(output_layout(evidence.step)) {}

  const Case& step() const { return evidence_.step; }
  const Shape& extents() const { return layout_.extents; }
  bool complex() const { return layout_.complex; }
  std::int64_t size() const { return layout_.item_elements(); }
  double l2_bound() const { return evidence_.l2_bound; }
  double tolerance() const { return evidence_.tolerance; }

  Complex expected(std::int64_t i) const { return at(evidence_.expected, i); }
  Complex actual(std::int64_t i) const { return at(evidence_.actual, i); }
  Complex error(std::int64_t i) const { return actual(i) - expected(i); }

  // Whether a difference is within `slack` times the tolerance. A NaN is not.
  bool negligible(Complex difference, double slack = 1) const {
    return std::norm(difference / tolerance()) <= slack * slack;
  }

 private:
  Complex at(const std::vector<double>& values, std::int64_t i) const {
    return layout_.complex ? Complex(values[2 * i], values[2 * i + 1]) : Complex(values[i]);
  }

  const WrongOutput& evidence_;
  Layout layout_;
};

// The right values, scaled or rearranged (pattern_values.cpp).
std::optional<Pattern> pattern_of_values(const ErrorView& view);

// Wrong values in particular places (pattern_places.cpp).
std::optional<Pattern> pattern_of_places(const ErrorView& view);

}  // namespace fftcheck
