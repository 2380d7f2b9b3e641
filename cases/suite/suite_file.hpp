// Finds and reads suite files. docs/suites.md describes the format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cases/suite/suite.hpp"

namespace fftcheck {

// The files in share/fftcheck/suites, and `random`; sorted.
std::vector<std::string> builtin_suite_names();
bool is_random_suite(std::string_view name);

// A built-in suite's name, or else a path. Not for `random`, which has no file.
Suite load_suite(std::string_view name);

// For text that is not in a file, and so may include built-in suites only.
Suite parse_suite(std::string_view text, std::string_view origin);

}  // namespace fftcheck
