// The verdict on a saved run as plain data, which every renderer shares.
#pragma once

#include <string>
#include <vector>

#include "reports/groups.hpp"
#include "reports/report.hpp"

namespace fftcheck {

struct TargetVerdict {
  ReportHeader header;
  std::uint64_t judged = 0;
  std::vector<ResultGroup> groups;  // in the order of their topics, then largest first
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

// `gaps` adds to those that the reports show.
RunVerdict judge_run(const std::vector<SavedReport>& reports,
                     const std::vector<std::string>& gaps = {});

// The part of the gaps that one target's header shows.
std::vector<std::string> gaps_of(const ReportHeader& header);

// "FAIL: 3 new failures, 120 passed, on 2 targets"
std::string headline(const RunVerdict& verdict);

}  // namespace fftcheck
