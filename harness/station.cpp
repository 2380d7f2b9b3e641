#include "harness/station.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <thread>

#include "cases/name.hpp"
#include "core/os/system.hpp"
#include "core/units.hpp"
#include "harness/machine_trouble.hpp"
#include "harness/probe/probe_trial.hpp"
#include "reports/failure_cause.hpp"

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
  if (trial.result.outcome == Outcome::unsupported) return true;
  return !trial.failure && !trial.result.cut_short &&
         (trial.result.outcome == Outcome::pass ||
          has_only(trial.result, {Finding::inaccurate, Finding::non_finite}));
}

bool met_outside_signal(const Trial& trial) {
  return killed_from_outside(trial.result) || (trial.failure && trial.failure->stopped);
}

bool values_were_right(const Result& result) { return result.metrics && result.findings.empty(); }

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

Trial Station::on_worker(const std::string& name, const std::function<Trial()>& run) {
  Trial trial{{name}};
  if (!have_worker(trial.result)) return trial;
  trial = run();
  remember(trial);
  if (!leaves_worker_sound(trial) || history_.size() >= cases_per_worker) restart();
  rule_out_full_disk(target_.spec, trial.result);
  return trial;
}

Trial Station::despite_signal(const std::string& name, const std::function<Trial()>& run) {
  Trial first = on_worker(name, run);
  if (!met_outside_signal(first)) return first;
  // The arrays of a large case would not fit twice.
  if (first.result.findings.empty()) first = {.result = std::move(first.result)};
  Trial second = on_worker(name, run);
  if (!first.result.findings.empty()) {
    if (met_outside_signal(second)) return first;
    acquit(first.result, Outcome::not_run);
    first.result.cut_short = second.result.cut_short;
    if (is_failure(second.result.outcome)) add_rerun(first.result, second.result);
    return first;
  }
  second.disturbed = true;
  if (second.result.outcome == Outcome::pass)
    second.result.message = passed_after_signal(first.result);
  return second;
}

Trial Station::attempt(const Case& c, int threads) {
  const Pieces pieces(c, settings_.host_bytes);
  const Footprint need = footprint(c, pieces, target_.device, settings_.host_bytes, threads);
  if (const auto why = too_large(c, need, target_.device, settings_.host_bytes))
    return {{.name = case_name(c), .outcome = Outcome::too_large, .message = *why}};
  Trial trial = despite_signal(
      case_name(c), [&] { return run_trial(*worker_, c, pieces, settings_, need.threads); });
  const auto room =
      static_cast<double>(target_.device.gpu ? target_.device.memory_bytes : settings_.host_bytes);
  if (trial.failure && trial.failure->status == ReplyStatus::out_of_memory && room > 0 &&
      need.device > room) {
    acquit(trial.result, Outcome::too_large);
    trial.result.message += fmt::format("{}{} of the {} there is", addition::scratch,
                                        format_bytes(need.device), format_bytes(room));
  }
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

void Station::control_for_invalid_input(const Case& c, int threads, Result& result) {
  if (c.hermitian || result.findings != std::vector{Finding::inaccurate}) return;
  Case valid = c;
  valid.hermitian = true;
  const Result control = attempt(valid, threads).result;
  if (result.outcome != Outcome::wrong) {
    if (!values_were_right(control)) return;
    result.message = std::string(cause_in(result.message));
  } else if (control.outcome == Outcome::pass) {
    result.outcome = Outcome::out_of_contract;
    result.message =
        "the input is not Hermitian, so the library promises nothing; with valid input the case "
        "passes";
  } else if (!is_judged(control.outcome)) {
    result.outcome = Outcome::not_run;
    result.message =
        "the input is not Hermitian, and the control with valid input was not judged: " +
        control.message;
  } else {
    return;
  }
  result.findings.clear();
}

void Station::control_for_loose_promises(const Case& c, int threads, Trial& trial) {
  Result& result = trial.result;
  if (!trial.within_promises || result.findings != std::vector{Finding::inaccurate}) return;
  // A fast sine may be promised nothing at all, which must not excuse an error that has another
  // cause.
  Case precise = c;
  precise.fastmath = false;
  if (c.fastmath) {
    const Trial control = attempt(precise, threads);
    if (is_failure(control.result.outcome) && !values_were_right(control.result) &&
        !control.within_promises)
      return;
  }
  result.findings = {Finding::imprecise};
  result.message = fmt::format(
      "{}{}the error is above our bound, though the API's loose promises on sines, rounding or "
      "denormals permit it",
      trial.failure ? cause_in(result.message) : "",
      trial.failure ? addition::earlier_findings : "");
}

Trial Station::judge(const Case& c, int threads) {
  Trial trial = attempt(c, threads);
  control_for_invalid_input(c, threads, trial.result);
  control_for_loose_promises(c, threads, trial);
  if (!is_failure(trial.result.outcome)) trial.result.preceded_by.clear();
  return trial;
}

Result Station::probe(const Probe& probe) {
  return despite_signal(
             probe_name(probe),
             [&] { return run_probe(*worker_, probe, target_.device, settings_.timeout); })
      .result;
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
