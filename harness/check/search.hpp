// Finds the conventions that fit two saved arrays. The screen proposes, and a convention fits only
// if it passes just as it would when named.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cases/case.hpp"
#include "reports/store/result.hpp"

namespace fftcheck {

struct SearchRequest {
  std::filesystem::path input, output;
  std::optional<Precision> precision;  // by default, that of the output's type
  Promises promises;
  std::optional<double> max_ulp;
  // A case that was named and did not fit. No nearest convention is then looked for.
  std::optional<Case> failed;
};

struct JudgedCase {
  Case c;
  Result result;
};

struct SearchResult {
  std::vector<JudgedCase> fits;  // the most usual first
  // If none fits. It is missing too if no transform leads from the one shape to the other.
  std::optional<JudgedCase> nearest;
  bool complete = true;            // false if a limit left conventions that may fit unjudged
  bool checks_nothing = false;     // the nearest gives the output, but takes no arithmetic to do so
  std::vector<std::string> notes;  // sentences on how the arrays were read, and on what to try
};

// Throws UsageError for files that cannot be read, and for an input that nothing can be judged by.
SearchResult search_conventions(const SearchRequest& request);

}  // namespace fftcheck
