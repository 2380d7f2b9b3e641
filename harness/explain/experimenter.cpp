#include "harness/explain/experimenter.hpp"

#include <algorithm>
#include <cmath>

#include "cases/options/name.hpp"
#include "core/os/system.hpp"
#include "reports/store/failure_signature.hpp"

namespace fftcheck {

TrialSettings investigation_settings(const TargetChoice& choice, const std::string& input,
                                     std::optional<double> max_ulp) {
  TrialSettings settings = settings_within(std::nullopt);
  settings.timeout = choice.timeout;
  settings.max_ulp = max_ulp;
  if (!input.empty()) settings.input = std::make_shared<UserInput>(input);
  return settings;
}

Result run_fresh(Target& target, const TrialSettings& settings, const std::vector<Case>& before,
                 const Case& c) {
  // A worker that was replaced after a signal from outside has not run all of `before`.
  for (bool last_try = before.empty();; last_try = true) {
    CaseRunner runner(target, settings);
    bool disturbed = false;
    for (const Case& earlier : before)
      disturbed |= runner.judge(earlier, os::usable_cores()).disturbed();
    const Trial trial = runner.judge(c, os::usable_cores());
    if (last_try || !(disturbed || trial.disturbed())) return trial.result();
  }
}

int runs_to_trust(int failures, int runs) {
  if (failures == runs) return 1;
  // One failure fewer than was seen, since the rate is itself a rough estimate.
  const double rate = std::max(0.5, failures - 1.0) / runs;
  return std::min(100, static_cast<int>(std::ceil(std::log(0.01) / std::log(1 - rate))));
}

void Experimenter::look_for(const Result& failure, int tries) {
  symptom_ = signature_of(failure);
  tries_ = tries;
}

Experiment Experimenter::test(Target& target, const std::vector<Case>& before, const Case& c) {
  Experiment experiment;
  for (int attempt = 0; attempt < tries_; ++attempt) {
    if (out_of_time()) {
      cut_short_ = true;
      return {.result = {.name = case_name(c), .message = "the budget was spent"}};
    }
    experiment.result = run_fresh(target, settings_, before, c);
    if (experiment.result.outcome != Outcome::pass) break;
  }
  if (experiment.result.outcome == Outcome::pass) {
    experiment.effect = Effect::cured;
  } else if (is_symptom(experiment.result)) {
    experiment.effect =
        signature_of(experiment.result) == symptom_ ? Effect::same : Effect::other_failure;
  }
  return experiment;
}

}  // namespace fftcheck
