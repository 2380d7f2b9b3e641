// The parameters of each input. Names and defaults are part of case names, so they cannot change.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cases/case.hpp"

namespace fftcheck {

struct InputParameter {
  InputKind input;
  std::string_view name;
  std::optional<double> default_value;  // none: drawn from the seed
  double lowest, highest;
  bool whole;
};

// In the order in which a name spells them.
std::vector<InputParameter> parameters_of(InputKind input);

// The value given, or else the default.
std::optional<double> parameter(const Input& input, std::string_view name);

// Whether the input is a field that must be synthesised from the spectrum that it describes.
constexpr bool is_synthesised(const Case& c) {
  return is_filtered(c.input.kind) && !reads_spectrum(c);
}

// The highest frequency of the longest axis, which `lowpass` and `bandpass` count fractions of.
double nyquist_frequency(const Case& c);

// The power of two that generated values are multiplied by, so that f16 does not overflow at any
// step of the case. 1 in the other precisions.
double headroom_scale(const Case& c);

// The control of a case with hermitian=no: the nearest one whose input is valid.
Case with_hermitian_input(Case c);

// For canonical(): checks the parameters, drops defaults, and refuses an input of all zeros.
void settle_input(Case& c);

}  // namespace fftcheck
