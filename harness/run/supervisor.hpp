// Sees one case on one target through to its journaled result: admits it, checks the device after a
// crash, reruns a new failure, and does not enter for ever a case that takes the machine down.
#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <string>

#include "harness/run/admission.hpp"
#include "harness/run/sketch_budget.hpp"
#include "harness/run/timing_rounds.hpp"
#include "harness/run/workload.hpp"
#include "harness/trial/case_runner.hpp"
#include "reports/baseline/baseline.hpp"
#include "reports/store/journal.hpp"
#include "reports/store/result.hpp"

namespace fftcheck {

// What all targets of a run share.
struct RunContext {
  Journal& journal;
  const Baseline* baseline;
  TrialSettings settings;
  bool strict;
  int jobs;
  int cores;
  // A hunt meets its faults over and over, and tries their neighbours anyway. So it reruns no hang,
  // and no crash or error like one that has recurred.
  bool spare_reruns = false;
  Admission admission;
  std::atomic<int> running = 0;  // cases, which share the cores
};

// One for each target. Its methods may run on several threads, each with a runner of its own.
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

  // Where many cases are wrong, one may wait to be rerun with others. So this settles its own case,
  // or none, or all that were waiting.
  std::vector<Settled> settle(CaseRunner& runner, const Job& job);
  bool has_waiting() const;
  std::vector<Settled> settle_waiting(CaseRunner& runner);

  // With --time, cases that have passed wait to be timed as a group. Their results are in the
  // journal already, and this replaces them.
  bool timing_is_due() const;
  void time_waiting();

 private:
  struct Conditions {
    bool alone = false;
    double timeout_share = 1;
    bool sketched = false;
  };

  Admission::Need room_for(const Job& job, bool alone) const;
  Result enter(CaseRunner& runner, const Job& job, Conditions conditions);
  Result judge_once(CaseRunner& runner, const Job& job, Conditions conditions);
  BaselineMark standing_of(const Result& result) const;
  Result rerun(CaseRunner& runner, const Job& job, Conditions conditions);
  std::optional<Result> rerun_hang(CaseRunner& runner, const Job& job);
  std::optional<Result> second_opinion(CaseRunner& runner, const Job& job, const Result& failure);
  bool is_known_as_steady(Result failure) const;
  bool note_failure(Result& failure);
  void look_into(CaseRunner& runner, const Job& job, Result& failure);
  bool must_wait(const Result& failure);
  void rerun_in_group(CaseRunner& runner, Settled& waiting);
  bool reruns_are_due() const;
  void count_rerun(const CaseRunner& runner, const Result& failure);
  std::optional<Result> scout(CaseRunner& runner, const Job& job);
  Settled settle_scout(CaseRunner& runner, Job job);
  bool may_share_rerun(const Result& failure) const;
  void look_into_timing(CaseRunner& runner, TimedCase& timed);
  void record(const Job& job, Result& result);
  void give_up(const BuildChanged& change);
  void check_device(CaseRunner& runner);
  bool sync_is_due();

  RunContext& run_;
  Target& target_;
  int id_;
  std::atomic<bool> lost_ = false;
  std::atomic<int> investigations_ = 0, rerunning_ = 0;
  std::mutex hang_mutex_;
  double timeouts_spent_ = 0;  // on reruns that hung again
  mutable std::mutex mutex_;
  std::string build_change_;
  std::optional<Job> known_good_;
  Deadline next_sync_;
  SketchBudget sketches_;
  std::set<std::string> recurred_;  // signatures

  std::vector<Settled> waiting_;  // in the order in which they failed
  Stopwatch since_first_waiting_;
  std::size_t steady_in_a_row_ = 0;
  std::map<std::string, bool> all_steady_;  // by sort_of() a wrong result
  double seconds_to_start_ = 1;             // of the last worker, and at first a guess

  std::vector<TimedCase> to_time_;
  double seconds_per_round_ = 0;
};

}  // namespace fftcheck
