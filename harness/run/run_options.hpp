// What `fftcheck run`, `probe` or `hunt` was asked to do, and the part of it that a journal keeps
// for
// --resume.
#pragma once

#include "cases/suite/selection.hpp"
#include "harness/workers/targets.hpp"

namespace fftcheck {

struct RunOptions {
  SelectionSpec selection;
  TargetChoice targets;
  std::string input;
  std::string baseline;
  std::optional<double> max_ulp;
  bool strict = false;
  bool time = false;
  bool all_sizes = false;  // of work-groups, for probes on a CPU runtime too
  std::optional<double> budget;
  bool hunt = false;
  std::string corpus;  // of a hunt

  // These belong to one attempt.
  std::string out;
  bool resume = false;
  int jobs = 1;
  std::optional<std::uint64_t> max_memory;
};

struct RunRecord {
  RunOptions options;
  std::string fingerprint;  // of the selection
  std::string started;
  std::string id;
};

// Paths become absolute, since a run may be resumed from another folder.
std::string encode_run(RunRecord record);
RunRecord decode_run(const std::string& settings);

// `given` with what it leaves unsaid taken from the run that it resumes.
RunOptions complete_for_resume(RunOptions given, const RunOptions& earlier);

// Throws UsageError if the results of the two would not belong in one report.
void check_same_run(const RunRecord& now, const RunRecord& earlier);

}  // namespace fftcheck
