#include "harness/run/supervisor.hpp"

#include <algorithm>

#include "reports/baseline/baseline_file.hpp"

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

// The rest is left to the contexts of idle workers, and to whatever else uses the device.
constexpr double usable_device_share = 0.5;

bool never_started(const Result& result) {
  return result.outcome == Outcome::not_run && result.stage == Stage::start;
}

bool may_have_lost_device(const Result& result) {
  return never_started(result) || (is_failure(result.outcome) && result.outcome != Outcome::wrong);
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
  const Admission::Ticket alone(run_.admission, {hardware_of(target_.device), 0, 1});
  std::unique_lock lock(mutex_);
  const auto known_good = known_good_ ? std::optional(known_good_->subject) : std::nullopt;
  lock.unlock();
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

void Supervisor::look_into(CaseRunner& runner, const Job& job, Result& failure) {
  failure.steady = true;
  const BaselineMark if_steady = standing_of(failure);
  // An entry that is flaky only by its reason accepts both sorts, yet the report must tell which.
  failure.steady = if_steady.standing == Standing::known && !says_flaky(if_steady.reason);
  run_.journal.first_failure(id_, failure);
  std::optional<ScopedCount> alone;
  if (may_have_lost_device(failure)) {
    alone.emplace(investigations_);
    check_device(runner);
  }
  if (!failure.steady && !lost_)
    failure = decide_after_rerun(failure, second_opinion(runner, job, failure));
}

std::optional<Result> Supervisor::settle(CaseRunner& runner, const Job& job) {
  const Unfinished earlier = run_.journal.unfinished(id_, job.index);
  Result result{.name = job.name, .index = job.index, .suite = job.suite};
  if (earlier.reboots >= max_reboots) {
    result = decide({.measured = result, .reboots = earlier.reboots});
  } else {
    result = earlier.first_failure ? *earlier.first_failure
                                   : judge_once(runner, job, {earlier.reboots > 0});
    if (result.outcome == Outcome::not_run && lost_) {
      run_.journal.abandoned(id_, job.index);
      return std::nullopt;
    }
    if (const auto* c = std::get_if<Case>(&job.subject)) sketches_.charge(*c, result);
    result = decide_under_baseline(result, standing_of(result));
    if (is_failure(result.outcome)) look_into(runner, job, result);
  }
  if (!result.flaky) result.preceded_by.clear();
  result.baseline = standing_of(result);
  if (result.outcome == Outcome::unsupported &&
      run_.journal.outcome(id_, job.index) == result.outcome) {
    run_.journal.abandoned(id_, job.index);
  } else {
    run_.journal.finished(id_, result);
  }
  return result;
}

}  // namespace fftcheck
