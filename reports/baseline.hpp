// What is already known to fail, and to pass: a saved run, or a file that people edit.
#pragma once

#include <filesystem>
#include <memory>
#include <set>

#include "reports/result.hpp"

namespace fftcheck {

class Baseline {
 public:
  // Throws UsageError, naming the file and the place.
  explicit Baseline(const std::filesystem::path& path);
  ~Baseline();

  // Throws UsageError, saying what it holds and what was found, if it matches none of `keys`.
  void require_match(const std::vector<TargetKey>& keys) const;

  struct Absent {
    std::string backend, model;
  };
  // The targets that it holds and `keys` lack, by their names: "BACKEND on MODEL (DRIVER FAMILY)".
  std::map<std::string, Absent> absent_targets(const std::vector<TargetKey>& keys) const;

  // A sentence for each target of which `keys` have some identical cards, but fewer than it holds.
  std::set<std::string> missing_cards(const std::vector<TargetKey>& keys) const;

  // Safe to call from several threads.
  BaselineMark assess(const TargetKey& key, const Result& result, bool strict) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fftcheck
