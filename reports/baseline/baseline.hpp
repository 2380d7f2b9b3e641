// What is already known to fail, and to pass: a saved run, or a file that people edit.
#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "reports/baseline/baseline_file.hpp"
#include "reports/store/journal.hpp"
#include "reports/store/report.hpp"

namespace fftcheck {

class Baseline {
 public:
  // Throws UsageError, naming the file and the place.
  explicit Baseline(const std::filesystem::path& path);
  ~Baseline();

  // Throws UsageError, saying what it holds and what was found, if it matches none of `keys`.
  void require_match(const std::vector<TargetKey>& keys) const;

  // Throws UsageError if these are the results of `run` itself, each of which would excuse itself.
  // `place` is its folder or its report.
  void refuse_if_own(const RunInfo& run, const std::filesystem::path& place) const;

  // Sentences on the targets and cards that it holds, and that a run with these `keys` lacks.
  struct Shortfall {
    std::set<std::string> gaps;   // the run should have had them
    std::set<std::string> notes;  // they may belong to another machine or job
  };
  Shortfall shortfall(const RunInfo& run, const std::vector<TargetKey>& keys) const;

  // The setup_of() the run that it comes from; empty if it does not say.
  Environment setup_for(const TargetKey& key) const;

  // The cases that it expects to fail, by name. Of a hunt's, only the stand-ins.
  std::vector<std::string> named_failures(const TargetKey& key) const;

  // These two are safe to call from several threads.
  bool expects_hang(const TargetKey& key, const std::string& name) const;
  BaselineMark assess(const TargetKey& key, const Result& result, bool strict) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// For the journal. `baseline` may be null, and must outlive what is returned.
Assess assessment_by(const Baseline* baseline);

// Makes a baseline accept a run, while keeping what people wrote in it.
struct BaselineUpdate {
  std::uint64_t accepted = 0;    // failures that it did not accept before
  std::uint64_t not_judged = 0;  // cases that it expected to be judged
  std::uint64_t tightened = 0;   // entries that accepted more than the failure that they describe
  std::uint64_t removed = 0;  // entries with no reason or link, which no longer describe their case
  std::vector<std::string> stale;     // the same with a reason or link, which are kept
  std::vector<std::string> narrowed;  // globs of `not_judged` that covered too much
  // For each target with older versions than it had when last accepted, a sentence that says so.
  std::vector<std::string> went_back;
  std::uint64_t avoided = 0;  // entries of such targets that were removed; not among `removed`
};

// Targets and cases that the run lacks are left alone.
BaselineUpdate accept_run(std::vector<BaselineSection>& sections,
                          const std::vector<SavedReport>& reports);

}  // namespace fftcheck
