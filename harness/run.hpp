// The main job: from options to reports and a verdict.
#pragma once

#include "harness/run_options.hpp"

namespace fftcheck {

struct FinishedRun {
  std::filesystem::path folder;
  std::vector<SavedReport> reports;
};

FinishedRun execute_run(RunOptions options);

}  // namespace fftcheck
