// The verdict on a saved run as plain data, which every renderer shares.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reports/analysis/catch.hpp"
#include "reports/analysis/groups.hpp"
#include "reports/store/report.hpp"

namespace fftcheck {

struct TargetVerdict {
  ReportHeader header;
  std::uint64_t judged = 0;
  std::vector<ResultGroup> groups;  // in the order of their topics, then largest first
  Catch caught;                     // only of a hunt
};

struct RunVerdict {
  ExitCode code = ExitCode::ok;
  std::vector<TargetVerdict> targets;  // in the order of the reports
  std::vector<std::string> gaps;       // why the run proves too little

  std::uint64_t judged() const;
  std::uint64_t count(Outcome outcome) const;
  std::uint64_t count(Topic topic) const;
  bool with_baseline() const;
};

RunVerdict judge_run(const std::vector<SavedReport>& reports);

// Calls its argument with each result of one target, each time it is called.
using ResultSource = std::function<void(const std::function<void(Result&&)>&)>;

// Adds to `gaps` those that it lacks. `observe` sees each result once.
TargetVerdict judge_target(const ReportHeader& header, const ResultSource& results,
                           std::vector<std::string>& gaps,
                           const std::function<void(const Result&)>& observe = {});

// The part of the gaps that one target's header shows.
std::vector<std::string> gaps_of(const ReportHeader& header);

// "PASS", "FAIL" or "INCONCLUSIVE"
std::string_view verdict_word(ExitCode code);

// "FAIL: 3 new failures, 120 passed, on 2 targets"
std::string headline(const RunVerdict& verdict);

}  // namespace fftcheck
