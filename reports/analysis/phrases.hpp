// Counts, lists and units as they stand in a sentence.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/store/report.hpp"

namespace fftcheck {

// The unit roundoff of a case's precision; nothing if the name is not a case's.
std::optional<double> roundoff_of(std::string_view name);

struct Counted {
  std::uint64_t count;
  std::string_view noun;  // in the singular; may be empty, as may the rest
  std::string_view rest;
};

// "3 failures, 1 case no longer checked, 120 passed", without those that are zero.
std::string list_counts(const std::vector<Counted>& counted);

// "120 pass, 3 wrong"
std::string outcome_counts(const ReportHeader& header);

// On one line, and cut in the middle if it is longer than `most` bytes.
std::string shortened(std::string_view text, std::size_t most);

// "12.3 us"
std::string time_in_words(double seconds);

// In place of "fixed", for a failure that is gone because the versions went back.
inline constexpr std::string_view avoided_words = "avoided by going back to an older version";

// "a, b and c"
std::string in_prose(std::vector<std::string> words);

}  // namespace fftcheck
