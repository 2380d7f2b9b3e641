// Case names: KIND/PRECISION/SHAPE[/OPTION...].
#pragma once

#include <string>
#include <string_view>

#include "cases/case.hpp"

namespace fftcheck {

inline constexpr std::size_t max_name_bytes = 2048;

// Takes options in any order and letter case, and returns a canonical case. A UsageError quotes the
// name and says what is wrong with it.
Case parse_case(std::string_view name);

// The one spelling that reports, baselines and suites use.
std::string case_name(const Case& c);

// The parts of a name, for those who put cases together. Finish with canonical().
Kind parse_kind(std::string_view text);
Precision parse_precision(std::string_view text);
Shape parse_shape(std::string_view text);
// Applies options joined by '/', such as "inplace/batch=4". Each may be given once.
void apply_options(Case& c, std::string_view options);

// "16x1x4"
std::string shape_name(const Shape& shape);
// "shell,k0=8"
std::string input_name(const Input& input);

}  // namespace fftcheck
