// Finds the target of a saved run on this machine. The run may come from anywhere, so nothing in it
// chooses which code runs here unless the run was made here, or the user vouches for it.
#pragma once

#include "harness/workers/targets.hpp"
#include "reports/store/report.hpp"

namespace fftcheck::repro {

struct ReopenOptions {
  std::filesystem::path run;
  TargetChoice given;  // by the user
  bool trust = false;
  bool any_build = false;
};

struct Reopened {
  std::optional<Target> target;
  TargetChoice choice;      // what finds it again
  std::string why_not;      // there is no target, and the way out
  std::string other_build;  // a sentence, if the target is not the run's build
  std::string note;         // on the variables that were taken or left
};

Reopened reopen(const ReportHeader& saved, const ReopenOptions& options);

// Those that the user's --backend and --device choose. Throws UsageError if that is none.
std::vector<SavedReport> chosen_reports(const std::vector<SavedReport>& reports,
                                        const TargetChoice& given);

}  // namespace fftcheck::repro
