// Sorts the failures of one target into faults, as far as experiments allow.
#pragma once

#include <list>
#include <set>

#include "harness/explain/explain.hpp"
#include "harness/triage/experiments.hpp"

namespace fftcheck::triage {

// What became of the investigation of a fault.
struct Bundle {
  std::string folder;  // within the output; empty if none was written
  std::string why_none;
  bool has_program = false, has_kernel_program = false, is_explained = false, was_cut_short = false;
  Blame blame;
  std::string first_bad_version;
};

struct Failure {
  Result result;
  bool is_new = true;
  // Failures with one number look like one fault to a hunt. That only decides what to try first.
  std::size_t heap = 0;
  std::string why_unsorted;  // if no experiment can help
  bool sorted = false;
};

struct Fault {
  std::vector<Case> ends;  // of its failures' shrinking, the smallest first
  Result smallest;
  std::vector<const Failure*> members;
  // Its one failure was still being shrunk when its time was up.
  bool unfinished = false;
  std::vector<Bundle> bundles;  // several if it was two faults at first

  bool is_new() const;
};

class Sorting {
 public:
  // `earlier` may be empty.
  Sorting(const SavedReport& report, const std::vector<SavedReport>& earlier);

  // Nothing can be sorted before this.
  void use(Target& target, const TrialSettings& settings, bool same_build) {
    experiments_.use(target, settings, same_build);
  }

  // Goes on with the new or the old failures, one of each heap first. `on_fault` hears of each
  // further fault. Throws InconclusiveError if the target is lost.
  void sort(bool new_ones, Deadline deadline, const std::function<void(const Fault&)>& on_fault);
  bool has_work(bool new_ones) const;

  std::list<Fault>& faults() { return faults_; }
  const std::list<Fault>& faults() const { return faults_; }
  std::vector<const Failure*> unsorted() const;
  // Whether the two may be one fault, though experiments have not shown it.
  bool may_be_one(const Fault& a, const Fault& b) const;

 private:
  void sort_one(Failure& failure, bool may_leave_unfinished);
  Fault& fault_ending_at(const Case& end);
  void merge(Fault& into, Fault& other);
  Fault* unfinished_fault_of(const Failure& failure);

  Experiments experiments_;
  std::vector<Failure> failures_;
  std::list<Fault> faults_;
  std::unordered_map<std::uint64_t, Fault*> fault_of_;  // each case on the way down, by its key
  std::set<std::pair<std::uint64_t, std::uint64_t>> unproven_;  // pairs of ends
};

}  // namespace fftcheck::triage
