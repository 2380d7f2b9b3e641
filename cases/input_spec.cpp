#include "cases/input_spec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cases/call.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

constexpr std::array<InputParameter, 11> input_parameters = {{
    {InputKind::impulse, "at", std::nullopt, 0, 0x1p52, true},
    {InputKind::tone, "k", std::nullopt, -0x1p52, 0x1p52, true},
    {InputKind::chirp, "shift", 0, 0, 0x1p52, true},
    {InputKind::wide_range, "bits", 40, 1, 100, true},
    {InputKind::wide_range, "top", 0, -1022, 900, true},
    {InputKind::lowpass, "cutoff", 0.25, 0, 4, false},
    {InputKind::bandpass, "low", 0.25, 0, 4, false},
    {InputKind::bandpass, "high", 0.5, 0, 4, false},
    {InputKind::power_law, "exponent", 2, 0, 16, false},
    {InputKind::shell, "k0", 4, 0, 0x1p52, false},
    {InputKind::shell, "sigma", 1, 0.01, 0x1p52, false},
}};

void settle_parameters(Input& input) {
  const auto known = parameters_of(input.kind);
  for (auto given = input.parameters.begin(); given != input.parameters.end();) {
    const auto spec = std::find_if(known.begin(), known.end(),
                                   [&](const auto& p) { return p.name == given->first; });
    if (spec == known.end()) {
      std::vector<std::string_view> names;
      names.reserve(known.size());
      for (const auto& p : known) names.push_back(p.name);
      throw UsageError(fmt::format("input {} has no parameter {}; {}", name_of(input.kind),
                                   in_quotes(given->first),
                                   names.empty() ? "leave it out" : suggest(given->first, names)));
    }
    const double value = given->second += 0.0;  // -0 and 0 must have one spelling
    if (!(value >= spec->lowest && value <= spec->highest) ||
        (spec->whole && value != std::floor(value))) {
      throw UsageError(fmt::format("{} must be a {}number from {} to {}", spec->name,
                                   spec->whole ? "whole " : "", spec->lowest, spec->highest));
    }
    given = value == spec->default_value ? input.parameters.erase(given) : std::next(given);
  }
}

void check_file_input(const Case& c) {
  const auto& hash = c.input.hash;
  if (c.input.kind != InputKind::file) {
    if (!hash.empty()) throw UsageError("'hash' is a parameter of input=file only");
  } else if (!hash.empty() &&
             (hash.size() != 16 || hash.find_first_not_of("0123456789abcdef") != hash.npos)) {
    throw UsageError("'hash' has 16 hexadecimal digits; leave it out to have it filled in");
  } else if (c.seed != 0) {
    throw InapplicableError("input=file takes no seed; leave it out");
  }
}

// Looks along the longest axis, which has every whole frequency up to its highest.
void check_not_all_zeros(const Case& c) {
  const auto value = [&](std::string_view name) { return *parameter(c.input, name); };
  const double highest = std::floor(nyquist_frequency(c));
  bool empty = false;
  if (c.input.kind == InputKind::bandpass) {
    empty = std::ceil(value("low") * nyquist_frequency(c)) >
            std::min(highest, value("high") * nyquist_frequency(c));
  } else if (c.input.kind == InputKind::power_law) {
    empty = highest < 1;
  } else if (c.input.kind == InputKind::shell) {
    empty = highest < 1 || std::abs(std::clamp(std::round(value("k0")), 1.0, highest) -
                                    value("k0")) > 4 * value("sigma");
  }
  if (empty) {
    throw InapplicableError(
        fmt::format("input {} would be all zeros at this shape, which checks nothing; use a longer "
                    "axis or other parameters",
                    name_of(c.input.kind)));
  }
}

bool cannot_be_hermitian(const Case& c) {
  const Layout in = input_layout(c);
  for (std::size_t axis = 0; has_halved_input(c.kind) && axis + 1 < c.shape.size(); ++axis) {
    if (in.strides[axis] == 0 && in.extents[axis] > 1 && in.extents[axis] < c.shape[axis])
      return true;
  }
  return false;
}

// These inputs are defined on the transform's own lengths, with a free value in each element.
void check_suits_array(const Case& c) {
  const InputKind kind = c.input.kind;
  if (is_filtered(kind) && c.realinput)
    throw InapplicableError(
        "with 'realinput' the input cannot describe a spectrum; choose another");
  if (c.array.empty()) return;
  const Layout in = input_layout(c);
  const bool needs_own_lengths = is_filtered(kind) || kind == InputKind::impulse ||
                                 kind == InputKind::tone || kind == InputKind::chirp;
  if (kind == InputKind::file && in.is_broadcast())
    throw InapplicableError("your own data needs a place for each element; use no stride of 0");
  if (needs_own_lengths && (is_resized(c) || in.is_broadcast())) {
    throw InapplicableError(fmt::format(
        "input {} does not suit an array that is cropped, padded or has a stride of 0; use "
        "uniform, normal, constant or wide-range",
        name_of(kind)));
  }
  if (kind == InputKind::file && !c.hermitian && is_resized(c)) {
    throw InapplicableError(
        "your own data with 'hermitian=no' cannot be cropped or padded; give the array the "
        "lengths that the transform reads");
  }
  if (c.hermitian && cannot_be_hermitian(c)) {
    throw InapplicableError(
        "a spectrum cannot be Hermitian along an axis that is both padded and has a stride of 0; "
        "drop one of those, or add 'hermitian=no'");
  }
}

void check_fits(const Case& c) {
  if (c.input.kind == InputKind::impulse && c.input.parameters.contains("at")) {
    const auto elements = input_layout(c).item_elements();
    if (c.input.parameters.at("at") >= static_cast<double>(elements)) {
      throw InapplicableError(fmt::format("'at' must be below {}, the input's size", elements));
    }
  }
  if (c.input.kind == InputKind::wide_range && c.input.parameters.contains("top")) {
    const auto format = format_of(c.precision);
    const double top = c.input.parameters.at("top");
    // A transform and its inverse may together multiply by the square of their scale.
    const double highest = format.max_exponent - 2 * (std::ilogb(roundtrip_scale(c)) + 2);
    if (c.precision == Precision::f16 || top < format.min_exponent || top > highest) {
      throw InapplicableError(fmt::format("'top' would leave the range of {}; use one nearer to 0",
                                          name_of(c.precision)));
    }
  }
  if (headroom_scale(c) < 0x1p-13) {
    throw InapplicableError(
        "at this size f16 would either overflow or underflow; use a smaller "
        "shape, or input=uniform without 'roundtrip'");
  }
}

}  // namespace

std::vector<InputParameter> parameters_of(InputKind input) {
  std::vector<InputParameter> found;
  std::copy_if(input_parameters.begin(), input_parameters.end(), std::back_inserter(found),
               [&](const auto& p) { return p.input == input; });
  return found;
}

std::optional<double> parameter(const Input& input, std::string_view name) {
  if (const auto given = input.parameters.find(std::string(name));
      given != input.parameters.end()) {
    return given->second;
  }
  for (const auto& p : input_parameters) {
    if (p.input == input.kind && p.name == name) return p.default_value;
  }
  return std::nullopt;
}

double nyquist_frequency(const Case& c) {
  const auto longest = static_cast<double>(*std::max_element(c.shape.begin(), c.shape.end()));
  return is_r2r(c.kind) ? longest - 1 : longest / 2;
}

double headroom_scale(const Case& c) {
  if (c.precision != Precision::f16 || c.input.kind == InputKind::file) return 1;
  // The largest magnitude that any step can reach, for values of magnitude up to about 1/2. Values
  // with random phases add up like a random walk, to at most eight standard deviations.
  const double n = roundtrip_scale(c);
  const bool coherent = (!c.array.empty() && input_layout(c).is_broadcast()) || is_synthesised(c) ||
                        c.input.kind == InputKind::constant || c.input.kind == InputKind::tone;
  double peak = coherent ? n : std::min(n, 8 * std::sqrt(n));
  if (c.input.kind == InputKind::impulse) peak = 1 << (c.shape.size() + 1);
  if (c.roundtrip) peak = std::max(peak, 2 * n);
  // Half of the largest f16 leaves room for sums inside a butterfly.
  double scale = 1;
  while (peak * scale > 0x1p15) scale /= 2;
  return scale;
}

Case with_hermitian_input(Case c) {
  c.hermitian = true;
  if (cannot_be_hermitian(c)) c.in.strides.clear();
  return c;
}

void settle_input(Case& c) {
  if (c.seed < 0) throw UsageError("a seed must be at least 0");
  settle_parameters(c.input);
  check_file_input(c);
  check_suits_array(c);
  check_not_all_zeros(c);
  check_fits(c);
}

}  // namespace fftcheck
