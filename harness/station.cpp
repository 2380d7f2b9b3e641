#include "harness/station.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <thread>

#include "cases/name.hpp"
#include "core/os/system.hpp"
#include "core/units.hpp"
#include "harness/probe/probe_trial.hpp"

namespace fftcheck {
namespace {

// Kernel compilers leak, so no worker lives for ever. This also bounds the sequence behind an
// order-dependent failure.
constexpr std::size_t cases_per_worker = 2000;
constexpr std::size_t named_predecessors = 100;

bool has_only(const Result& result, const std::set<Finding>& findings) {
  return result.outcome == Outcome::wrong &&
         std::all_of(result.findings.begin(), result.findings.end(),
                     [&](Finding f) { return findings.contains(f); });
}

// After anything but wrong numbers, the process's memory or context may be spoiled.
bool leaves_worker_sound(const Trial& trial) {
  return trial.result.outcome == Outcome::pass || trial.result.outcome == Outcome::unsupported ||
         has_only(trial.result, {Finding::inaccurate, Finding::non_finite});
}

}  // namespace

Station::Station(Target& target, TrialSettings settings)
    : target_(target), settings_(std::move(settings)), worker_(std::move(target.first_worker)) {}

void Station::restart() {
  worker_.reset();
  history_.clear();
}

bool Station::have_worker(Result& result) {
  try {
    if (!worker_) worker_ = start_worker(target_, settings_.timeout);
  } catch (const WorkerFailure& failure) {
    result.stage = Stage::start;
    result.message = fmt::format("no worker could be started: {}", failure.what());
    result.log = failure.log;
  }
  return worker_ != nullptr;
}

Trial Station::attempt(const Case& c, int threads) {
  Trial trial;
  trial.result.name = case_name(c);
  const Pieces pieces(c, settings_.host_bytes);
  const Footprint need = footprint(c, pieces, target_.device, settings_.host_bytes, threads);
  if (const auto why = too_large(c, need, target_.device, settings_.host_bytes)) {
    trial.result.outcome = Outcome::too_large;
    trial.result.message = *why;
    return trial;
  }
  if (!have_worker(trial.result)) return trial;
  trial = run_trial(*worker_, c, pieces, settings_, need.threads);
  const auto room =
      static_cast<double>(target_.device.gpu ? target_.device.memory_bytes : settings_.host_bytes);
  if (trial.failure && trial.failure->status == ReplyStatus::out_of_memory && room > 0 &&
      need.device > room) {
    trial.result.outcome = Outcome::too_large;
    trial.result.message += fmt::format("; with its scratch it may need {} of the {} there is",
                                        format_bytes(need.device), format_bytes(room));
  }
  remember(trial);
  if (!leaves_worker_sound(trial) || history_.size() >= cases_per_worker) restart();
  return trial;
}

void Station::remember(Trial& trial) {
  Result& result = trial.result;
  if (result.outcome == Outcome::unsupported) return;
  if (is_failure(result.outcome)) {
    const auto first =
        history_.end() - static_cast<std::ptrdiff_t>(std::min(history_.size(), named_predecessors));
    for (auto earlier = first; earlier != history_.end(); ++earlier)
      result.preceded_by.push_back(earlier->name);
  }
  // A few equal values, or many zeros, could be chance.
  const bool distinctive = std::count_if(trial.opening.begin(), trial.opening.end(),
                                         [](double v) { return v != 0; }) >= 8;
  if (trial.evidence && trial.evidence->bad_items.front() == 0 && distinctive) {
    const auto stale =
        std::find_if(history_.rbegin(), history_.rend(), [&](const Earlier& earlier) {
          return earlier.input_hash != result.input_hash && earlier.opening == trial.opening;
        });
    if (stale != history_.rend())
      result.pattern = {"stale-output",
                        "the output begins with that of an earlier case, " + stale->name};
  }
  history_.push_back({result.name, result.input_hash, trial.opening});
}

void Station::apply_controls(const Case& c, int threads, Trial& trial) {
  Result& result = trial.result;
  if (!has_only(result, {Finding::inaccurate})) return;
  const auto passes = [&](const Case& control) {
    return attempt(control, threads).result.outcome == Outcome::pass;
  };
  if (!c.hermitian) {
    Case valid = c;
    valid.hermitian = true;
    if (passes(valid)) {
      result.outcome = Outcome::out_of_contract;
      result.findings.clear();
      result.preceded_by.clear();
      result.message =
          "the input is not Hermitian, so the library promises nothing; with valid input the case "
          "passes";
      return;
    }
  }
  if (!trial.within_promises) return;
  // A fast sine may be promised nothing at all, which must not excuse an error that has another
  // cause.
  Case precise = c;
  precise.fastmath = false;
  if (c.fastmath) {
    const Trial control = attempt(precise, threads);
    if (is_failure(control.result.outcome) && !control.within_promises) return;
  }
  result.findings = {Finding::imprecise};
  result.message =
      "the error is above our bound, though the API's loose promises on sines, rounding or "
      "denormals permit it";
}

Trial Station::judge(const Case& c, int threads) {
  Trial trial = attempt(c, threads);
  apply_controls(c, threads, trial);
  return trial;
}

Result Station::probe(const Probe& probe) {
  Trial trial{{probe_name(probe)}};
  if (!have_worker(trial.result)) return trial.result;
  trial.result = run_probe(*worker_, probe, target_.device, settings_.timeout);
  remember(trial);
  if (!leaves_worker_sound(trial) || history_.size() >= cases_per_worker) restart();
  return trial.result;
}

Outcome Station::try_once(const Subject& subject) {
  const auto* c = std::get_if<Case>(&subject);
  return (c != nullptr ? attempt(*c, 1).result : probe(std::get<Probe>(subject))).outcome;
}

bool Station::device_responds(const std::optional<Subject>& known_good) {
  const Subject tiny = purpose_of(target_.device.key.backend) == Purpose::probes
                           ? Subject(parse_probe("saxpy/wg=1"))
                           : Subject(parse_case("c2c/f32/16"));
  // A driver may take some seconds to reset a hung device.
  for (const double pause : {0.0, 1.0, 4.0}) {
    for (const Deadline until = after_seconds(std::min(pause, settings_.timeout));
         Clock::now() < until;) {
      os::throw_if_interrupted();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    restart();
    const Outcome outcome = try_once(known_good.value_or(tiny));
    if (outcome == Outcome::pass) return true;
    if (!known_good && (outcome == Outcome::wrong || outcome == Outcome::unsupported)) return true;
  }
  return false;
}

}  // namespace fftcheck
