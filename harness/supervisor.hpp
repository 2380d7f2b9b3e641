// Sees one case on one target through to its journaled result: admits it, checks the device after a
// crash, reruns a new failure, and does not enter for ever a case that takes the machine down.
#pragma once

#include <atomic>

#include "harness/admission.hpp"
#include "harness/sketch_budget.hpp"
#include "harness/station.hpp"
#include "reports/baseline.hpp"
#include "reports/journal.hpp"

namespace fftcheck {

// What all targets of a run share.
struct RunContext {
  Journal& journal;
  const Baseline* baseline;
  TrialSettings settings;
  bool strict;
  int jobs;
  int cores;
  Admission admission;
  std::atomic<int> running = 0;  // cases, which share the cores
};

// One for each target. Its methods may run on several threads, each with a station of its own.
class Supervisor {
 public:
  Supervisor(RunContext& run, Target& target);

  Target& target() { return target_; }
  int id() const { return id_; }  // in the journal
  // Whether the target is of no more use: its device is gone, or its build has been replaced.
  bool lost() const { return lost_; }
  // What was replaced, in a sentence; empty if nothing was.
  std::string build_change() const;
  // Whether a failure is being looked into, for which other cases would have to wait.
  bool needs_device_alone() const { return investigations_ > 0; }

  // Nothing if the target was lost before the case could be judged.
  std::optional<Result> settle(Station& station, const Job& job);

 private:
  struct Conditions {
    bool alone = false;
    double timeout_share = 1;
  };

  Admission::Need room_for(const Job& job, bool alone) const;
  Result enter(Station& station, const Job& job, Conditions conditions);
  Result judge_once(Station& station, const Job& job, Conditions conditions);
  BaselineMark standing_of(const Result& result) const;
  Result rerun(Station& station, const Job& job, Conditions conditions);
  std::optional<Result> rerun_hang(Station& station, const Job& job);
  std::optional<Result> second_opinion(Station& station, const Job& job, const Result& failure);
  void confirm(Station& station, const Job& job, Result& failure);
  void look_into(Station& station, const Job& job, Result& failure);
  void give_up(const BuildChanged& change);
  void check_device(Station& station);
  bool sync_is_due();

  RunContext& run_;
  Target& target_;
  int id_;
  std::atomic<bool> lost_ = false;
  std::atomic<int> investigations_ = 0;
  std::mutex hang_mutex_;
  double timeouts_spent_ = 0;  // on reruns that hung again
  mutable std::mutex mutex_;
  std::string build_change_;
  std::optional<Job> known_good_;
  Deadline next_sync_;
  SketchBudget sketches_;
};

}  // namespace fftcheck
