#include "harness/record/mistakes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cases/layout.hpp"
#include "core/text.hpp"
#include "reference/transform/hermitian.hpp"

namespace fftcheck {
namespace {

std::string element_name(const Layout& in, std::int64_t element) {
  const std::string name = "element " + position_name(in.extents, element % in.item_elements());
  return in.batch == 1 ? name
                       : fmt::format("{} of batch item {}", name, element / in.item_elements());
}

// "0", or "0 and 64"
std::string symmetric_planes(const Case& c, std::string_view conjunction) {
  const std::int64_t length = c.shape.back();
  return length % 2 == 0 ? fmt::format("0 {} {}", conjunction, length / 2) : "0";
}

bool has_one_row(const Case& c) { return points(c) == c.shape.back(); }

}  // namespace

std::optional<std::string> describe_non_finite(const Case& c, std::span<const double> input) {
  const auto is_bad = [](double value) { return !std::isfinite(value); };
  const auto first = std::find_if(input.begin(), input.end(), is_bad);
  if (first == input.end()) return std::nullopt;
  const Layout in = input_layout(c);
  return fmt::format(
      "The input already holds {} that {} not finite; the first is the {} in {}. A transform "
      "spreads it over its whole output. Look at the code that wrote this input.",
      count_of(std::count_if(first, input.end(), is_bad), "value"),
      std::any_of(first + 1, input.end(), is_bad) ? "are" : "is",
      std::isnan(*first) ? "NaN" : "infinity",
      element_name(in, (first - input.begin()) / in.components()));
}

std::string describe_asymmetry(const Case& c, std::span<const double> input, double share) {
  const Layout in = input_layout(c);
  std::vector<double> kept(input.begin(), input.end());
  for (std::int64_t item = 0; item < in.batch; ++item)
    keep_hermitian_part(c.shape,
                        std::span(kept).subspan(item * in.item_scalars(), in.item_scalars()));
  const auto change = [&](std::int64_t i) {
    return std::hypot(kept[2 * i] - input[2 * i], kept[2 * i + 1] - input[2 * i + 1]);
  };
  std::int64_t worst = 0;
  for (std::int64_t i = 1; 2 * i < std::ssize(input); ++i) {
    // The two of a pair differ only by rounding, and the first is the one to name.
    if (kept[2 * i + 1] != input[2 * i + 1] || kept[2 * i] != input[2 * i])
      worst = change(i) > change(worst) * (1 + 1e-9) ? i : worst;
  }
  const std::int64_t within = worst % in.item_elements();
  const std::int64_t mirror =
      worst - within + Position::at(in.extents, within).mirrored(in.extents).flat;
  const auto value = [&](std::int64_t i) {
    return fmt::format("{} is {:.3g}{:+.3g}i", element_name(in, i), input[2 * i], input[2 * i + 1]);
  };
  const std::string rule = has_one_row(c) ? fmt::format("The value at index {} must be real",
                                                        symmetric_planes(c, "and at index"))
                                          : fmt::format(
                                                "Where the last index is {}, each value must be "
                                                "the complex conjugate of the one at "
                                                "the opposite frequency",
                                                symmetric_planes(c, "or"));
  const std::string example = mirror != worst ? value(worst) + ", and " + value(mirror)
                              : has_one_row(c)
                                  ? value(worst)
                                  : value(worst) + ", and as its own opposite it must be real";
  return fmt::format(
      "The spectrum is not Hermitian, as the input of a complex-to-real transform must be. {}, but "
      "{}. The part that breaks this rule is {:.1f}% of the spectrum's norm.",
      rule, example, 100 * share);
}

std::string how_to_mend_asymmetry(const Case& c) {
  if (has_one_row(c)) {
    return fmt::format("To mend it, set the imaginary part at index {} to zero.",
                       symmetric_planes(c, "and at index"));
  }
  return fmt::format(
      "To mend it, make the spectrum by a forward transform of a real field. Or, where the last "
      "index is {}, replace each value by the mean of itself and the conjugate of its opposite.",
      symmetric_planes(c, "or"));
}

}  // namespace fftcheck
