#include "harness/supervisor.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fftcheck {
namespace {

// Once may be a power cut, or another case's doing. The second time it ran alone.
constexpr int max_reboots = 2;
constexpr int max_starts = 3;

// The rest is left to the contexts of idle workers, and to whatever else uses the device.
constexpr double usable_device_share = 0.5;

bool never_started(const Result& result) {
  return result.outcome == Outcome::not_run && result.stage == Stage::start;
}

bool may_have_lost_device(const Result& result) {
  return never_started(result) || (is_failure(result.outcome) && result.outcome != Outcome::wrong);
}

class Counted {
 public:
  explicit Counted(std::atomic<int>& count) : count_(count), value_(++count) {}
  ~Counted() { --count_; }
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
        footprint(*c, Pieces(*c, settings.host_bytes), device, settings.host_bytes, run_.cores);
    if (too_large(*c, need, device, settings.host_bytes)) return room;
    room.host_share = need.host / static_cast<double>(settings.host_bytes);
    if (device.gpu && device.memory_bytes > 0)
      room.device_share =
          need.device / (usable_device_share * static_cast<double>(device.memory_bytes));
  }
  if (alone || settings.time) room.device_share = 1;
  return room;
}

Result Supervisor::enter(Station& station, const Job& job, bool alone) {
  const Admission::Ticket ticket(run_.admission, room_for(job, alone));
  const Counted running(run_.running);
  run_.journal.started(id_, job.index, job.name, alone || sync_is_due());
  try {
    const auto* c = std::get_if<Case>(&job.subject);
    Result result = c != nullptr
                        ? station.judge(*c, std::max(1, run_.cores / running.value())).result
                        : station.probe(std::get<Probe>(job.subject));
    result.index = job.index;
    return result;
  } catch (const Interrupted&) {
    run_.journal.abandoned(id_, job.index);
    throw;
  }
}

void Supervisor::check_device(Station& station) {
  const Admission::Ticket alone(run_.admission, {hardware_of(target_.device), 0, 1});
  std::unique_lock lock(mutex_);
  const auto known_good = known_good_ ? std::optional(known_good_->subject) : std::nullopt;
  lock.unlock();
  if (!lost_ && !station.device_responds(known_good)) lost_ = true;
}

Result Supervisor::judge_once(Station& station, const Job& job, bool alone) {
  Result result = enter(station, job, alone);
  for (int starts = 1; never_started(result) && starts < max_starts; ++starts) {
    check_device(station);
    if (lost_) break;
    result = enter(station, job, alone);
  }
  if (result.outcome == Outcome::pass) {
    const std::lock_guard lock(mutex_);
    if (!known_good_ || job.cost < known_good_->cost) known_good_ = job;
  }
  return result;
}

void Supervisor::confirm(Station& station, const Job& job, Result& failure) {
  const auto rerun = [&](bool alone) {
    station.restart();
    Result again = judge_once(station, job, alone);
    if (may_have_lost_device(again)) check_device(station);
    return again;
  };
  // The same wrong bits twice are no accident of crowding, so the others need not be stopped.
  const bool wrong = failure.outcome == Outcome::wrong;
  Result again = rerun(!wrong);
  if (wrong && run_.jobs > 1 && !lost_ && is_failure(again.outcome) &&
      again.output_hash != failure.output_hash)
    again = rerun(true);
  if (again.outcome == Outcome::pass || again.outcome == Outcome::out_of_contract) {
    failure.flaky = true;
    failure.message += "; it did not recur in a fresh worker";
  } else if (again.outcome != failure.outcome) {
    failure.message +=
        fmt::format("; in a fresh worker it was {}: {}", name_of(again.outcome), again.message);
  }
}

std::optional<Result> Supervisor::settle(Station& station, const Job& job) {
  const Unfinished earlier = run_.journal.unfinished(id_, job.index);
  Result result{job.name, job.index};
  const auto assess = [&] {
    if (run_.baseline != nullptr)
      result.baseline = run_.baseline->assess(target_.device.key, result, run_.strict);
  };
  if (earlier.reboots >= max_reboots) {
    result.outcome = Outcome::crash;
    result.message = fmt::format(
        "the machine went down {} times while this case ran, so it is not entered again",
        earlier.reboots);
  } else {
    result = earlier.first_failure ? *earlier.first_failure
                                   : judge_once(station, job, earlier.reboots > 0);
    if (result.outcome == Outcome::not_run && lost_) {
      run_.journal.abandoned(id_, job.index);
      return std::nullopt;
    }
    if (const auto* c = std::get_if<Case>(&job.subject)) sketches_.charge(*c, result);
    assess();
    if (is_failure(result.outcome)) {
      run_.journal.first_failure(id_, result);
      if (may_have_lost_device(result)) check_device(station);
      if (result.baseline.standing != Standing::known && !lost_) confirm(station, job, result);
    }
  }
  if (!result.flaky) result.preceded_by.clear();
  assess();
  run_.journal.finished(id_, result);
  return result;
}

}  // namespace fftcheck
