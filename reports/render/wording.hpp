// How results and their groups are put into words, the same in every format.
#pragma once

#include <string>
#include <vector>

#include "core/sketch.hpp"
#include "reports/analysis/groups.hpp"
#include "reports/analysis/phrases.hpp"
#include "reports/render/document.hpp"
#include "reports/store/report.hpp"

namespace fftcheck {

// "L2 error 3e-06 (50.3u), bound 1.13e-06 (19u)", and the same for Linf; a probe has only ULP.
std::vector<std::string> error_lines(const Result& result);

// All there is to say of one result but its name and log: the message, errors, pattern, flakiness
// and the baseline's word.
std::vector<std::string> detail_lines(const Result& result);

// Its last lines, each shortened.
std::string end_of_log(std::string_view log, std::size_t most_lines);

// Adds "a, b, c and 12 more" as a list item.
void add_names(Document& document, std::size_t depth, std::string lead,
               const std::vector<std::string>& names, std::uint64_t total, std::size_t most);

struct TargetGroups {
  const ReportHeader* header;
  const std::vector<ResultGroup>* groups;
  bool went_back = false;  // to an older version than the run that it is judged against
};

// Adds a section on one topic, if any target has it. A few failures are each shown in full; of
// many, each group gets its first few.
void add_topic(Document& document, const std::string& heading, Topic topic,
               const std::vector<TargetGroups>& targets);

// The same for Topic::fixed. Targets that went back get another section, since nothing is fixed.
void add_fixed(Document& document, const std::string& heading,
               const std::vector<TargetGroups>& targets);

// The captions of a sketch, the same on the page and in a PNG.
//
// "output[3, 0..63, 64..127]": the elements that a view shows, by way of the worst one.
std::string elements_shown(const Sketch& sketch, const SketchView& view, bool with_rows);

// "100% of the error's energy is at frequency 64 of axis 2, the last axis's Nyquist plane"
std::string where_in_spectrum(const Sketch& sketch);

// The command that a reader pastes to see a result again.
//
// "NAME=VALUE " for each variable that steered the driver.
std::string assignments_for(const Environment& environment);

// It runs one case on this target, with the variables that chose its driver, and is quoted for a
// POSIX shell. `verb` may also be "explain" or "repro".
std::string command_for(std::string_view verb, const ReportHeader& header, std::string_view name);

}  // namespace fftcheck
