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

// The built-in suites grow. Journals and baselines of the first release do not say what they held
// then, so that edition is kept as it was.
enum class Edition { current, first_release };

// A built-in suite's name, or else a path. Not for `random`, which has no file.
Suite load_suite(std::string_view name, Edition edition = Edition::current);

// Whether that edition has a file for the suite with exactly this name.
bool is_builtin_suite(std::string_view name, Edition edition);

// For text that is not in a file, and so may include built-in suites only.
Suite parse_suite(std::string_view text, std::string_view origin);

}  // namespace fftcheck
