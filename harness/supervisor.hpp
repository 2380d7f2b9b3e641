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
  bool lost() const { return lost_; }

  // Nothing if the device was lost before the case could be judged.
  std::optional<Result> settle(Station& station, const Job& job);

 private:
  Admission::Need room_for(const Job& job, bool alone) const;
  Result enter(Station& station, const Job& job, bool alone);
  Result judge_once(Station& station, const Job& job, bool alone);
  void confirm(Station& station, const Job& job, Result& failure);
  void check_device(Station& station);
  bool sync_is_due();

  RunContext& run_;
  Target& target_;
  int id_;
  std::atomic<bool> lost_ = false;
  std::mutex mutex_;
  std::optional<Job> known_good_;
  Deadline next_sync_;
  SketchBudget sketches_;
};

}  // namespace fftcheck
