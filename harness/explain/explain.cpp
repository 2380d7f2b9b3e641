#include "harness/explain/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cases/options/name.hpp"
#include "core/os/system.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "harness/explain/variants.hpp"
#include "harness/trial/case_runner.hpp"
#include "harness/workers/targets.hpp"
#include "reference/probe/promise.hpp"
#include "reports/store/failure_signature.hpp"

namespace fftcheck {
namespace {

bool is_same_device(const DeviceInfo& a, const DeviceInfo& b) {
  return a.uuid == b.uuid && a.key.model == b.key.model && a.key.instance == b.key.instance &&
         a.key.driver_family == b.key.driver_family && a.key.driver == b.key.driver;
}

std::optional<Target> probe_target(const Target& fft_target, double timeout) {
  const std::string& name = fft_target.device.key.backend;
  const Backend* builtin = builtin_backend(name);
  const std::string worker = "probe-" + std::string(builtin != nullptr ? builtin->api : name);
  const auto known = known_backends(Purpose::probes);
  if (std::find(known.begin(), known.end(), worker) == known.end()) return std::nullopt;
  auto found = discover({.backends = {worker},
                         .timeout = timeout,
                         .environment = fft_target.spec.environment,
                         .purpose = Purpose::probes});
  os::ProcessSpec spec = fft_target.spec;
  spec.command = found.front().spec.command;
  for (const DeviceInfo& device : found.front().devices) {
    if (is_same_device(device, fft_target.device)) return Target{spec, device};
  }
  return std::nullopt;
}

// The quick arithmetic probes (no work-group sweep) on the API and device behind an FFT target;
// empty if that API has no probe worker. None starts after the deadline, so the native sine and
// cosine, rounding and denormals come first.
std::vector<Result> probe_arithmetic(const Target& fft_target, double timeout, Deadline deadline) {
  auto target = Clock::now() < deadline ? probe_target(fft_target, timeout) : std::nullopt;
  const auto profile = target ? probe::profile_of(target->device.details) : std::nullopt;
  if (!target || !profile) return {};
  CaseRunner runner(*target, {.timeout = timeout});
  std::vector<Result> results;
  for (const Probe& each : all_probes(0)) {
    if (Clock::now() > deadline) break;
    if (!is_arithmetic(each.kind) || probe::why_not_probed(each, *profile)) continue;
    const Result& result = results.emplace_back(runner.probe(each));
    const bool answered = result.outcome == Outcome::pass || result.outcome == Outcome::wrong ||
                          result.outcome == Outcome::unsupported;
    if (!answered && !runner.device_responds(std::nullopt)) break;
  }
  return results;
}

constexpr std::uint64_t generous_stack = std::uint64_t{256} << 20;

class Explainer {
 public:
  Explainer(const Case& c, Targets targets, const TargetChoice& choice, Experimenter& experimenter)
      : choice_(choice), experimenter_(experimenter), targets_(std::move(targets)), found_{c} {
    require_some(targets_);
  }

  Explanation run(const std::vector<Case>& before, bool blame_first, bool shrink) {
    reproduce(before);
    measure_rate();
    shrink_prelude(experimenter_, *target_, found_.subject);
    for (const Case& earlier : experimenter_.prelude())
      found_.prelude.push_back(case_name(earlier));
    if (blame_first) look_elsewhere();
    for (const Variant& variant : one_factor_variants(found_.subject))
      note(variant.factor, variant.change, experimenter_.test(*target_, variant.c));
    const std::vector<Experiment> of_other_cases = found_.factors;
    vary_stack();
    if (!blame_first) look_elsewhere();
    if (shrink)
      found_.smallest = shrink_case(experimenter_, *target_, found_.subject, of_other_cases);
    if (found_.failure.outcome == Outcome::wrong && !experimenter_.out_of_time()) {
      found_.probes = probe_arithmetic(*target_, choice_.timeout, experimenter_.deadline());
    }
    found_.cut_short = experimenter_.cut_short();
    return std::move(found_);
  }

 private:
  void look_elsewhere() {
    // With invalid input nothing is left to tell a library from a driver.
    if (found_.failure.outcome == Outcome::out_of_contract) return;
    compare_elsewhere();
    if (target_->beneath)
      found_.underneath = look_underneath(found_.subject, *target_, choice_, experimenter_);
  }

  bool shows_on(Target& target, const std::vector<Case>& before) {
    found_.failure = run_fresh(target, experimenter_.settings(), before, found_.subject);
    if (!is_symptom(found_.failure)) return false;
    target_ = &target;
    found_.where = {target.device.key, target.environment};
    found_.where.run.max_ulp = experimenter_.settings().max_ulp;
    experimenter_.set_prelude(before);
    return true;
  }

  void reproduce(const std::vector<Case>& before) {
    std::map<std::string, std::string> seen;
    for (int round = 0; round < tries_to_reproduce && (round == 0 || !experimenter_.out_of_time());
         ++round) {
      for (Target& target : targets_.found) {
        if (shows_on(target, {}) || (!before.empty() && shows_on(target, before))) {
          found_.runs = round + 1;
          found_.failures = 1;
          return;
        }
        seen[label(target.device.key)] = describe_briefly(found_.failure);
      }
    }
    std::string message =
        case_name(found_.subject) + " does not fail here, so there is nothing to explain:";
    for (const auto& [where, outcome] : seen) message += fmt::format("\n  {}: {}", where, outcome);
    if (before.empty())
      message += "\nIf it failed in a run after other cases, add --from with that run's folder.";
    throw InconclusiveError(message);
  }

  void measure_rate() {
    experimenter_.look_for(found_.failure, 1);
    while (rate_needs_more_runs(found_.failures, found_.runs) && !experimenter_.out_of_time()) {
      ++found_.runs;
      found_.failures +=
          experimenter_.test(*target_, found_.subject).effect == Effect::cured ? 0 : 1;
    }
    experimenter_.look_for(found_.failure, runs_to_trust(found_.failures, found_.runs));
  }

  void note(std::string_view factor, std::string change, Experiment experiment) {
    experiment.factor = factor;
    experiment.change = std::move(change);
    found_.factors.push_back(std::move(experiment));
  }

  void vary_stack() {
    const auto now =
        target_->spec.stack_bytes ? target_->spec.stack_bytes : os::stack_limit_bytes();
    if (!now || *now >= generous_stack) return;
    Target roomy = *target_;
    roomy.spec.stack_bytes =
        std::min(generous_stack, os::hard_stack_limit_bytes().value_or(generous_stack));
    if (roomy.spec.stack_bytes == now) {
      note(stack_factor, "a larger stack limit",
           {.result = {
                .message =
                    "the hard limit allows no more; set only the soft one, with ulimit -S -s"}});
      return;
    }
    note(stack_factor,
         fmt::format("a stack limit of {} instead of {}",
                     format_bytes(static_cast<double>(*roomy.spec.stack_bytes)),
                     format_bytes(static_cast<double>(*now))),
         experimenter_.test(roomy, found_.subject));
  }

  // Other libraries on this device, this library on other devices, and the control.
  void compare_elsewhere() {
    if (experimenter_.out_of_time()) return;
    TargetChoice everything{{}, {}, {"all"}, choice_.timeout, choice_.environment};
    for (const auto& backend : builtin_backends()) {
      if (!is_framework(backend.name)) everything.backends.emplace_back(backend.name);
    }
    everything.backends.insert(everything.backends.end(), choice_.backends.begin(),
                               choice_.backends.end());
    everything.workers = choice_.workers;
    everything.sanitize = choice_.sanitize;
    const DeviceInfo& own = target_->device;
    for (Target& other : find_targets(everything).found) {
      const TargetKey& key = other.device.key;
      const bool related = hardware_of(other.device) == hardware_of(own) ||
                           key.library == own.key.library || is_control(key.backend);
      if (related && key != own.key)
        found_.elsewhere.push_back({key, experimenter_.test(other, found_.subject)});
    }
  }

  const TargetChoice& choice_;
  Experimenter& experimenter_;
  Targets targets_;
  Target* target_ = nullptr;
  Explanation found_;
};

}  // namespace

Explanation explain(const Case& c, const std::vector<Case>& before, const TargetChoice& choice,
                    Experimenter& experimenter) {
  return Explainer(c, find_targets(choice), choice, experimenter).run(before, false, true);
}

Explanation explain_on(const Target& target, const Case& c, const TargetChoice& choice,
                       Experimenter& experimenter, bool shrink) {
  Target own = target;
  own.first_worker.reset();
  return Explainer(c, {{std::move(own)}}, choice, experimenter).run({}, true, shrink);
}

}  // namespace fftcheck
