#include "harness/run/supervisor.hpp"

#include <algorithm>
#include <utility>

#include "harness/workers/machine_trouble.hpp"
#include "reports/baseline/baseline_file.hpp"
#include "reports/catalogue/catalogue.hpp"
#include "reports/store/failure_signature.hpp"

namespace fftcheck {
namespace {

// Once may be a power cut, or another case's doing. The second time it ran alone.
constexpr int max_reboots = 2;
constexpr int max_starts = 3;

// A case that the baseline knows as flaky is steady only if it fails this many reruns too. One that
// fails half the time is then taken for steady on one night in a thousand.
constexpr int flaky_reruns = 9, flaky_hang_reruns = 2;

// Each rerun of a hang has the device to itself. Once one has hung again for a whole timeout, the
// others get a short one, and all of them together no more than this many.
constexpr double max_timeouts_on_reruns = 2, short_timeout_share = 1.0 / 8;

// A fresh worker for each wrong case would take most of the time of a run in which many are wrong.
// So once a few have proved steady, or while a few are being rerun, the others are rerun in groups.
// A group is due when it is as large as the run of steady ones before it, when its cases take
// several times as long as a worker's start, or when its first has waited long.
constexpr std::size_t steady_before_groups = 4;
constexpr int reruns_before_groups = 2;
constexpr double starts_per_group = 4, longest_wait = 5;

// Each round of timing starts a worker, so it should have much to do. But a budget or Ctrl-C may
// end the run, and the last group must not take long then.
constexpr double longest_timing_round = 5;

// The rest is left to the contexts of idle workers, and to whatever else uses the device.
constexpr double usable_device_share = 0.5;

bool never_started(const Result& result) {
  return result.outcome == Outcome::not_run && result.stage == Stage::start;
}

bool may_have_lost_device(const Result& result) {
  return never_started(result) || (is_failure(result.outcome) && result.outcome != Outcome::wrong);
}

std::string sort_of(const Result& failure) {
  return signature_of(failure).append(kind_and_precision(failure.name));
}

class ScopedCount {
 public:
  explicit ScopedCount(std::atomic<int>& count) : count_(count), value_(++count) {}
  ~ScopedCount() { --count_; }
  int value() const { return value_; }

 private:
  std::atomic<int>& count_;
  int value_;
};

}  // namespace

Supervisor::Supervisor(RunContext& run, Target& target)
    : run_(run), target_(target), id_(run.journal.target(target.device.key, target.environment)) {}

// A GPU can take the machine down, so each of its cases is on the disk before it starts. On a CPU a
// sync for each would take longer than the quickest cases do.
bool Supervisor::sync_is_due() {
  const std::lock_guard lock(mutex_);
  if (!target_.device.gpu && Clock::now() < next_sync_) return false;
  next_sync_ = after_seconds(0.1);
  return true;
}

Admission::Need Supervisor::room_for(const Job& job, bool alone) const {
  const TrialSettings& settings = run_.settings;
  const DeviceInfo& device = target_.device;
  Admission::Need room{hardware_of(device)};
  if (const auto* c = std::get_if<Case>(&job.subject)) {
    const Footprint need =
        footprint(*c, CaseSplit(*c, settings.host_bytes), device, settings.host_bytes, run_.cores);
    if (too_large(*c, need, device, settings.host_bytes)) return room;
    room.host_share = need.host / static_cast<double>(settings.host_bytes);
    if (device.gpu && device.memory_bytes > 0)
      room.device_share =
          need.device / (usable_device_share * static_cast<double>(device.memory_bytes));
  }
  if (alone || settings.time) room.device_share = 1;
  return room;
}

std::string Supervisor::build_change() const {
  const std::lock_guard lock(mutex_);
  return build_change_;
}

void Supervisor::give_up(const BuildChanged& change) {
  const std::lock_guard lock(mutex_);
  build_change_ = change.what();
  lost_ = true;
}

Result Supervisor::enter(CaseRunner& runner, const Job& job, Conditions conditions) {
  const Admission::Ticket ticket(run_.admission, room_for(job, conditions.alone));
  const ScopedCount running(run_.running);
  run_.journal.started(id_, job.index, job.name, conditions.alone || sync_is_due());
  runner.set_timeout(run_.settings.timeout * conditions.timeout_share);
  runner.set_sketching([this, conditions](const Case& c, const Result& wrong) {
    return conditions.sketched && sketches_.wants(c, wrong);
  });
  Result result{job.name};
  try {
    const auto* c = std::get_if<Case>(&job.subject);
    result = c != nullptr ? runner.judge(*c, std::max(1, run_.cores / running.value())).result()
                          : runner.probe(std::get<Probe>(job.subject));
  } catch (const BuildChanged& change) {
    give_up(change);
    result.message = change.what();
  } catch (...) {
    run_.journal.abandoned(id_, job.index);
    throw;
  }
  result.index = job.index;
  result.suite = job.suite;
  return result;
}

void Supervisor::check_device(CaseRunner& runner) {
  std::unique_lock lock(mutex_);
  const auto known_good = known_good_ ? std::optional(known_good_->subject) : std::nullopt;
  lock.unlock();
  const Admission::Ticket alone(run_.admission,
                                {hardware_of(target_.device), 0, run_.spare_reruns ? 0.0 : 1.0});
  runner.set_timeout(run_.settings.timeout);
  try {
    if (!lost_ && !runner.device_responds(known_good)) lost_ = true;
  } catch (const BuildChanged& change) {
    give_up(change);
  }
}

Result Supervisor::judge_once(CaseRunner& runner, const Job& job, Conditions conditions) {
  Result result = enter(runner, job, conditions);
  for (int starts = 1; never_started(result) && starts < max_starts; ++starts) {
    check_device(runner);
    if (lost_) break;
    result = enter(runner, job, conditions);
  }
  if (result.outcome == Outcome::pass) {
    const std::lock_guard lock(mutex_);
    if (!known_good_ || job.cost < known_good_->cost) known_good_ = job;
  }
  return result;
}

BaselineMark Supervisor::standing_of(const Result& result) const {
  return run_.baseline != nullptr ? run_.baseline->assess(target_.device.key, result, run_.strict)
                                  : BaselineMark{};
}

Result Supervisor::rerun(CaseRunner& runner, const Job& job, Conditions conditions) {
  runner.restart();
  Result again = judge_once(runner, job, conditions);
  if (may_have_lost_device(again)) check_device(runner);
  return again;
}

std::optional<Result> Supervisor::rerun_hang(CaseRunner& runner, const Job& job) {
  const std::lock_guard turn(hang_mutex_);
  if (timeouts_spent_ >= max_timeouts_on_reruns) return std::nullopt;
  const double share = timeouts_spent_ == 0 ? 1 : short_timeout_share;
  Result again = rerun(runner, job, {true, share});
  if (again.outcome == Outcome::timeout) timeouts_spent_ += share;
  return again;
}

std::optional<Result> Supervisor::second_opinion(CaseRunner& runner, const Job& job,
                                                 const Result& failure) {
  const bool wrong = failure.outcome == Outcome::wrong, hung = failure.outcome == Outcome::timeout;
  const bool known_as_flaky = standing_of(failure).standing == Standing::known;
  if (hung && !known_as_flaky) return rerun_hang(runner, job);

  // The same wrong bits twice are no accident of crowding, so the others need not be stopped.
  Result again = rerun(runner, job, {!wrong});
  const bool may_be_crowded = wrong && run_.jobs > 1 && again.outcome != Outcome::crash &&
                              again.output_hash != failure.output_hash;
  int more = may_be_crowded ? 1 : 0;
  if (known_as_flaky) more = (hung ? flaky_hang_reruns : flaky_reruns) - 1;
  for (; more > 0 && is_failure(again.outcome); --more) {
    // Another fault is news, even if the next run passes.
    if (known_as_flaky && standing_of(again).standing != Standing::known) break;
    if (lost_) return known_as_flaky ? Result{.message = "the target was lost"} : again;
    again = rerun(runner, job, {true});
  }
  return again;
}

bool Supervisor::is_known_as_steady(Result failure) const {
  failure.steady = true;
  const BaselineMark if_steady = standing_of(failure);
  // An entry that is flaky only by its reason accepts both sorts, yet the report must tell which.
  return if_steady.standing == Standing::known && !says_flaky(if_steady.reason);
}

// Journals a failure that has not been rerun, and returns whether it needs to be.
bool Supervisor::note_failure(Result& failure) {
  failure.steady = is_known_as_steady(failure);
  run_.journal.first_failure(id_, failure);
  return !failure.steady;
}

void Supervisor::look_into(CaseRunner& runner, const Job& job, Result& failure) {
  std::unique_lock lock(mutex_);
  const bool spared =
      run_.spare_reruns && failure.outcome != Outcome::wrong && !killed_from_outside(failure) &&
      (failure.outcome == Outcome::timeout || recurred_.contains(signature_of(failure)));
  lock.unlock();
  std::optional<ScopedCount> alone;
  if (may_have_lost_device(failure)) {
    if (!spared) alone.emplace(investigations_);
    check_device(runner);
  }
  if (failure.steady || lost_) return;
  const ScopedCount rerunning(rerunning_);
  failure =
      spared ? decide_after_rerun(failure, std::nullopt, "a hunt spends that time on other cases")
             : decide_after_rerun(failure, second_opinion(runner, job, failure));
  count_rerun(runner, failure);
}

void Supervisor::count_rerun(const CaseRunner& runner, const Result& failure) {
  const std::lock_guard lock(mutex_);
  seconds_to_start_ = runner.seconds_to_start();
  if (failure.steady && run_.spare_reruns) recurred_.insert(signature_of(failure));
  if (failure.outcome != Outcome::wrong) return;
  steady_in_a_row_ = failure.steady ? steady_in_a_row_ + 1 : 0;
  all_steady_.try_emplace(sort_of(failure), true).first->second &= failure.steady;
}

// Another case of the group could be the cause. So the first of each sort has a worker to itself,
// and so have all of a sort that has been flaky.
bool Supervisor::may_share_rerun(const Result& failure) const {
  const std::lock_guard lock(mutex_);
  const auto sort = all_steady_.find(sort_of(failure));
  return sort != all_steady_.end() && sort->second;
}

bool Supervisor::must_wait(const Result& failure) {
  if (failure.outcome != Outcome::wrong || standing_of(failure).standing == Standing::known)
    return false;
  const std::lock_guard lock(mutex_);
  return steady_in_a_row_ >= steady_before_groups || rerunning_ >= reruns_before_groups;
}

bool Supervisor::has_waiting() const {
  const std::lock_guard lock(mutex_);
  return !waiting_.empty();
}

bool Supervisor::reruns_are_due() const {
  const std::lock_guard lock(mutex_);
  double seconds = 0;
  for (const Settled& each : waiting_) seconds += each.seconds;
  return !waiting_.empty() && ((waiting_.size() >= steady_in_a_row_ && rerunning_ == 0) ||
                               seconds >= starts_per_group * seconds_to_start_ ||
                               since_first_waiting_.seconds() >= longest_wait);
}

void Supervisor::rerun_in_group(CaseRunner& runner, Settled& waiting) {
  const Stopwatch watch;
  Result& failure = waiting.result.value();
  if (!may_share_rerun(failure)) {
    look_into(runner, waiting.job, failure);
  } else if (!lost_) {
    const Result again = judge_once(runner, waiting.job, {});
    const bool same = again.outcome == Outcome::wrong && again.output_hash == failure.output_hash;
    if (may_have_lost_device(again)) check_device(runner);
    if (same || again.outcome == Outcome::pass) {
      failure = decide_after_rerun(failure, again);
      count_rerun(runner, failure);
    } else {
      look_into(runner, waiting.job, failure);
    }
  }
  record(waiting.job, failure);
  waiting.seconds += watch.seconds();
}

// They run in one fresh worker, the latest first, so that no case that came before one of them the
// first time does so again.
std::vector<Settled> Supervisor::settle_waiting(CaseRunner& runner) {
  std::unique_lock lock(mutex_);
  std::vector<Settled> group = std::exchange(waiting_, {});
  lock.unlock();
  const ScopedCount rerunning(rerunning_);
  if (!group.empty()) runner.restart();
  for (auto each = group.rbegin(); each != group.rend(); ++each) {
    try {
      rerun_in_group(runner, *each);
    } catch (const Interrupted&) {
      // While any still wait, the run is not complete.
      lock.lock();
      waiting_.insert(waiting_.begin(), group.begin(), each.base());
      throw;
    }
  }
  return group;
}

void Supervisor::record(const Job& job, Result& result) {
  if (!result.flaky) result.preceded_by.clear();
  result.baseline = standing_of(result);
  recognise(target_.device.key, result);
  if (is_judged(result.outcome) && result.outcome != Outcome::pass) {
    result.source = job.provenance.source;
    result.note = job.provenance.note;
  }
  if (result.outcome == Outcome::unsupported &&
      run_.journal.outcome(id_, job.index) == result.outcome) {
    run_.journal.abandoned(id_, job.index);
  } else {
    run_.journal.finished(id_, result);
  }
  if (result.outcome != Outcome::pass || !result.timed || target_.checker != nullptr) return;
  const std::vector<Case> each = members(std::get<Case>(job.subject));
  const std::lock_guard lock(mutex_);
  to_time_.push_back({job,
                      result.settings.contains(second_case_setting) ? each.back() : each.front(),
                      result, room_for(job, true)});
  seconds_per_round_ += seconds_per_round(result);
}

bool Supervisor::timing_is_due() const {
  const std::lock_guard lock(mutex_);
  return seconds_per_round_ >= longest_timing_round;
}

// The case itself has passed, so it is the timing that is rerun.
void Supervisor::look_into_timing(CaseRunner& runner, TimedCase& timed) {
  const Result passed = run_.journal.finished_result(id_, timed.job.index).value();
  // At once, so that neither Ctrl-C nor a reboot can leave it as a pass.
  Result failure = timed.result;
  failure.steady = is_known_as_steady(failure);
  record(timed.job, failure);
  check_device(runner);
  runner.restart();
  if (failure.steady || lost_) return;
  const bool hung = failure.outcome == Outcome::timeout;
  int reruns = 1;
  if (standing_of(failure).standing == Standing::known)
    reruns = hung ? flaky_hang_reruns : flaky_reruns;
  std::optional<Result> again;
  for (; reruns > 0 && !lost_ && (!again || is_failure(again->outcome)); --reruns) {
    if (hung) {
      const std::lock_guard turn(hang_mutex_);
      if (timeouts_spent_ >= max_timeouts_on_reruns) break;
      ++timeouts_spent_;
    }
    {
      const Admission::Ticket alone(run_.admission, timed.room);
      runner.restart();
      again = runner.time(timed.c);
    }
    if (may_have_lost_device(*again)) check_device(runner);
  }
  runner.restart();
  timed.result = decide_after_rerun(timed.result, again);
  if (is_failure(timed.result.outcome)) return record(timed.job, timed.result);
  // The machine was to blame after all.
  const std::string why = timed.result.message;
  timed.result = passed;
  timed.result.message = why;
  run_.journal.finished(id_, timed.result);
}

void Supervisor::time_waiting() {
  std::unique_lock lock(mutex_);
  std::vector<TimedCase> group = std::exchange(to_time_, {});
  seconds_per_round_ = 0;
  lock.unlock();
  if (lost_) return;
  try {
    time_in_rounds(group, target_, run_.settings, run_.admission,
                   [this](CaseRunner& runner, TimedCase& timed) {
                     look_into_timing(runner, timed);
                     return !lost_;
                   });
  } catch (const Interrupted&) {
    return;  // each keeps the time that it has, with no figure for its noise
  } catch (const BuildChanged& change) {
    return give_up(change);
  }
  for (const TimedCase& timed : group) {
    if (timed.result.outcome == Outcome::pass) run_.journal.finished(id_, timed.result);
  }
}

std::optional<Result> Supervisor::scout(CaseRunner& runner, const Job& job) {
  const Admission::Ticket ticket(run_.admission, room_for(job, false));
  // It can take the machine down as well as any case.
  run_.journal.started(id_, job.index, job.name, sync_is_due());
  runner.set_timeout(run_.settings.timeout);
  std::optional<Result> result;
  try {
    result = runner.scout(std::get<Case>(job.subject));
  } catch (const BuildChanged& change) {
    give_up(change);
  }
  run_.journal.abandoned(id_, job.index);
  return result;
}

// A scout that fails becomes an ordinary case, since its failure may not come again.
Settled Supervisor::settle_scout(CaseRunner& runner, Job job) {
  const Stopwatch watch;
  auto result = scout(runner, job);
  if (result && is_failure(result->outcome)) {
    job.scout = false;
    result->index = job.index;
    result->suite = job.suite;
    note_failure(*result);
    look_into(runner, job, *result);
    record(job, *result);
  }
  return {std::move(job), std::move(result), watch.seconds()};
}

std::vector<Settled> Supervisor::settle(CaseRunner& runner, const Job& job) {
  if (job.scout) return {settle_scout(runner, job)};
  const Stopwatch watch;
  const Unfinished earlier = run_.journal.unfinished(id_, job.index);
  Result result{.name = job.name, .index = job.index, .suite = job.suite};
  if (earlier.reboots >= max_reboots) {
    result = decide({.measured = result, .reboots = earlier.reboots});
  } else {
    result = earlier.first_failure
                 ? *earlier.first_failure
                 : judge_once(runner, job, {.alone = earlier.reboots > 0, .sketched = true});
    if (result.outcome == Outcome::not_run && lost_) {
      run_.journal.abandoned(id_, job.index);
      return {{job}};
    }
    if (const auto* c = std::get_if<Case>(&job.subject)) sketches_.charge(*c, result);
    result = decide_under_baseline(result, standing_of(result));
    if (is_failure(result.outcome) && note_failure(result) && must_wait(result)) {
      std::unique_lock lock(mutex_);
      if (waiting_.empty()) since_first_waiting_ = {};
      waiting_.push_back({job, std::move(result), watch.seconds()});
      lock.unlock();
      return reruns_are_due() ? settle_waiting(runner) : std::vector<Settled>();
    }
    if (is_failure(result.outcome)) look_into(runner, job, result);
  }
  record(job, result);
  const double seconds = watch.seconds();
  std::vector<Settled> settled = reruns_are_due() ? settle_waiting(runner) : std::vector<Settled>();
  settled.push_back({job, std::move(result), seconds});
  return settled;
}

}  // namespace fftcheck
