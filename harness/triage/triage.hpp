// From a red run to its distinct faults, each with a bundle, and an index of them.
#pragma once

#include "harness/repro/evidence.hpp"
#include "harness/repro/saved_run.hpp"
#include "harness/triage/sorting.hpp"

namespace fftcheck::triage {

struct Options {
  repro::ReopenOptions from;
  std::vector<SavedReport> earlier;  // a run to compare with; may be empty
  std::vector<Version> versions;
  std::filesystem::path out;
  double budget = 0;
};

// One target of the run.
struct TargetTriage {
  ReportHeader header;
  repro::Reopened here;  // it has no target if that is missing, or was lost on the way
  TrialSettings settings;
  std::optional<Sorting> sorting;
  std::string why_not_compared;  // with the earlier run
};

enum class Ending { under_way, complete, budget, interrupted };

struct State {
  std::filesystem::path run;
  std::list<TargetTriage> targets;  // those with failures
  std::uint64_t lost_coverage = 0;
  std::vector<std::string> gaps;  // why the run proves too little
  Ending ending = Ending::under_way;

  // It has no failures, and yet it did not pass.
  bool is_empty_handed() const { return targets.empty() && (lost_coverage > 0 || !gaps.empty()); }
  // Whether more time, or the run's own machine, would tell more.
  bool has_work_left() const;
};

// The index is written anew after each step, so it is there however this ends.
State triage(const Options& options, const std::function<void(const std::string&)>& say);

// The index (index.cpp): its first lines and table, then a section for each fault and for the rest.
std::vector<Document> index_of(const State& state);
// README.md, index.html and the lists of cases.
void write_index(const State& state, const std::filesystem::path& out);

}  // namespace fftcheck::triage
