// The experiments that show whether two failures are one fault.
//
// That two results look alike proves nothing. They are joined only by a chain of small steps on
// which every case fails alike, or by cases between them that were predicted to fail, and did.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "harness/trial/trial.hpp"

namespace fftcheck::triage {

// An experiment was needed, and the time for it is up.
class NoExperiment : public std::exception {};

// Whether two results fail in a way that one fault could explain.
bool may_fail_alike(const Result& a, const Result& b);
// Whether they also match the same known bug or none, and show the same pattern or none.
bool fail_alike(const Result& a, const Result& b);

// What each case does on one target: from the saved run, or else from a fresh process.
class Experiments {
 public:
  void take_from_run(const Result& result);
  // Unless it is the run's very build, the run's results are forgotten.
  void use(Target& target, const TrialSettings& settings, bool same_build);
  void set_deadline(Deadline deadline) { deadline_ = deadline; }

  // These throw NoExperiment, and InconclusiveError if the device is lost.
  //
  // Null unless the case fails.
  const Result* failure_of(const Case& c);
  // Whether a case that has failed does so again here, in the same way.
  bool recurs(const Case& c);

  // A simpler case of its kind and precision that fails alike, if there is one.
  std::optional<Case> step_down(const Case& c);

  // Of two cases that no step makes simpler.
  enum class Kinship {
    different,  // they fail in other ways, or under other conditions
    unproven,   // they look like one fault, and no experiment bears that out
    same,
  };
  Kinship compare(const Case& a, const Case& b);

  std::uint64_t count() const { return count_; }

 private:
  Result run(const Case& c);
  bool is_known(const Case& c) const;
  bool fails_like(const Case& c, const Result& model);
  bool is_step(const Case& from, const Case& to);
  bool all_fail_like(const std::vector<Case>& cases, const Result& model, int least);

  Target* target_ = nullptr;
  TrialSettings settings_;
  Deadline deadline_;
  std::uint64_t count_ = 0;
  // By the hash of the name.
  std::unordered_map<std::uint64_t, Result> failures_;
  std::unordered_set<std::uint64_t> passed_, declined_;
  std::unordered_map<std::uint64_t, bool> recurred_;
};

}  // namespace fftcheck::triage
