// What a reader of a red run wants first: what is not as it was, and which faults are new.
#pragma once

#include "reports/analysis/run_verdict.hpp"
#include "reports/baseline/setup.hpp"

namespace fftcheck {

// "driver 7.1 -> 6.0 (an older version)"
std::string describe(const FactChange& change);

// A phrase for each difference between two setup_of()s.
std::vector<std::string> describe_changes(const Environment& before, const Environment& after);

// "wrong (inaccurate) in 12 cases, all in f64, such as NAME", for each group of new failures.
std::vector<std::string> describe_new_faults(const std::vector<ResultGroup>& groups);

struct TargetNews {
  std::string label;
  std::vector<std::string> changes;  // against the baseline's run, or why there is none to name
  std::vector<std::string> faults;
};

// For a run with a baseline: the targets that are red, and those on which something changed.
std::vector<TargetNews> news_of(const RunVerdict& verdict);

}  // namespace fftcheck
