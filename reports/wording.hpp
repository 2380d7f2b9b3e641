// How results and their groups are put into words, the same in every format.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/document.hpp"
#include "reports/groups.hpp"
#include "reports/report.hpp"

namespace fftcheck {

// The unit roundoff of a case's precision; nothing if the name is not a case's.
std::optional<double> roundoff_of(std::string_view name);

// "L2 error 3e-06 (50.3u), bound 1.13e-06 (19u)", and the same for Linf; a probe has only ULP.
std::vector<std::string> error_lines(const Result& result);

// All there is to say of one result but its name and log: the message, errors, pattern, flakiness
// and the baseline's word.
std::vector<std::string> detail_lines(const Result& result);

struct Tally {
  std::uint64_t count;
  std::string_view noun;  // in the singular; may be empty, as may the rest
  std::string_view rest;
};

// "3 failures, 1 case no longer checked, 120 passed", without those that are zero.
std::string list_counts(const std::vector<Tally>& tallies);

// "120 pass, 3 wrong"
std::string outcome_counts(const ReportHeader& header);

// On one line, and cut in the middle if it is longer than `most` bytes.
std::string shortened(std::string_view text, std::size_t most);

// Its last lines, each shortened.
std::string end_of_log(std::string_view log, std::size_t most_lines);

// "a, b and c"
std::string in_prose(std::vector<std::string> words);

// Adds "a, b, c and 12 more" as a list item.
void add_names(Document& document, std::size_t depth, std::string lead,
               const std::vector<std::string>& names, std::uint64_t total, std::size_t most);

struct TargetGroups {
  const ReportHeader* header;
  const std::vector<ResultGroup>* groups;
};

// Adds a section on one topic, if any target has it. A few failures are each shown in full; of
// many, each group gets its first few.
void add_topic(Document& document, const std::string& heading, Topic topic,
               const std::vector<TargetGroups>& targets);

}  // namespace fftcheck
