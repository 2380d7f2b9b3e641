// Sees one case on one target through to its journaled result: admits it, checks the device after a
// crash, reruns a new failure, and does not enter for ever a case that takes the machine down.
#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <string>

#include "core/sketch.hpp"
#include "harness/run/run_order.hpp"
#include "harness/trial/case_runner.hpp"
#include "reports/baseline/baseline.hpp"
#include "reports/store/journal.hpp"
#include "reports/store/result.hpp"

namespace fftcheck {

// Which of a target's sketches its report keeps, so that a run with many failures stays small.
class SketchBudget {
 public:
  // Drops the result's sketch if there is no room for it. The second half of the room is kept for
  // the first failure of each sort, so that one large problem does not crowd out the others.
  void charge(const Case& c, Result& result) {
    if (!result.sketch) return;
    const std::lock_guard lock(mutex_);
    const std::string pattern = result.pattern ? result.pattern->name : "";
    const bool novel = sorts_.emplace(c.kind, c.precision, c.shape.size(), pattern).second;
    const std::size_t total = spent_bytes_ + result.sketch->bytes();
    if (total <= (novel ? max_bytes : max_bytes / 2)) {
      spent_bytes_ = total;
    } else {
      result.sketch.reset();
    }
  }

 private:
  static constexpr std::size_t max_bytes = 2'000'000;

  std::mutex mutex_;
  std::size_t spent_bytes_ = 0;
  std::set<std::tuple<Kind, Precision, std::size_t, std::string>> sorts_;
};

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

  // Nothing if the target was lost before the case could be judged.
  std::optional<Result> settle(CaseRunner& runner, const Job& job);

 private:
  struct Conditions {
    bool alone = false;
    double timeout_share = 1;
  };

  Admission::Need room_for(const Job& job, bool alone) const;
  Result enter(CaseRunner& runner, const Job& job, Conditions conditions);
  Result judge_once(CaseRunner& runner, const Job& job, Conditions conditions);
  BaselineMark standing_of(const Result& result) const;
  Result rerun(CaseRunner& runner, const Job& job, Conditions conditions);
  std::optional<Result> rerun_hang(CaseRunner& runner, const Job& job);
  std::optional<Result> second_opinion(CaseRunner& runner, const Job& job, const Result& failure);
  void look_into(CaseRunner& runner, const Job& job, Result& failure);
  void give_up(const BuildChanged& change);
  void check_device(CaseRunner& runner);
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
