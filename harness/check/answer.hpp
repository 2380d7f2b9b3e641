// What `check` prints, as text and as JSON. A convention that was found is never called a pass in
// the text, since nobody said that it is the transform that was meant.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "harness/check/search.hpp"

namespace fftcheck {

// For a case that was named. `others` is empty unless it failed.
std::string named_case_text(const JudgedCase& named, const SearchResult& others);
nlohmann::json named_case_json(const Result& result, const SearchResult& others);
// The part of that text which says what would fit, in indented lines.
std::string other_cases_text(const SearchResult& others);

// With no case.
std::string search_text(const SearchResult& found);
nlohmann::json search_json(const SearchResult& found);
ExitCode search_exit_code(const SearchResult& found);

}  // namespace fftcheck
