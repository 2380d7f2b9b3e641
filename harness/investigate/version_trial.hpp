// Decides whether one version is good or bad for a case.
#pragma once

#include "harness/investigate/bisect_state.hpp"
#include "harness/investigate/versions_file.hpp"
#include "harness/trial.hpp"

namespace fftcheck {

struct BisectJob {
  Case c;
  std::vector<Version> versions;
  TargetChoice choice;
  TrialSettings settings;
  int repeat = 0;  // the least number of clean runs that clears a version
  bool strict = false;
  std::filesystem::path state_file;
};

// The first bad version found sets the state's symptom and runs_needed. After that, a version that
// fails in another way is skipped. Throws InconclusiveError if it loads the same code as one
// before.
TestedVersion test_version(const BisectJob& job, const Version& version, BisectState& state);

}  // namespace fftcheck
