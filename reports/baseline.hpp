// What is already known to fail, and to pass: a saved run, or a file that people edit.
#pragma once

#include <filesystem>
#include <memory>
#include <set>

#include "reports/report.hpp"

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

  // These two are safe to call from several threads.
  bool expects_hang(const TargetKey& key, const std::string& name) const;
  BaselineMark assess(const TargetKey& key, const Result& result, bool strict) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fftcheck
