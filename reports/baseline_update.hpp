// Makes a baseline accept a run, while keeping what people wrote in it.
#pragma once

#include <string>
#include <vector>

#include "reports/baseline_file.hpp"
#include "reports/report.hpp"

namespace fftcheck {

struct BaselineUpdate {
  std::uint64_t accepted = 0;    // failures that it did not accept before
  std::uint64_t not_judged = 0;  // cases that it expected to be judged
  std::uint64_t tightened = 0;   // entries that accepted more than the failure that they describe
  std::uint64_t removed = 0;  // entries with no reason or link, which no longer describe their case
  std::vector<std::string> stale;     // the same with a reason or link, which are kept
  std::vector<std::string> narrowed;  // globs of `not_judged` that covered too much
};

// Targets and cases that the run lacks are left alone.
BaselineUpdate accept_run(std::vector<BaselineSection>& sections,
                          const std::vector<SavedReport>& reports);

}  // namespace fftcheck
