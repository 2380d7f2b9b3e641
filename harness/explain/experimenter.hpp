// Runs the experiments of an investigation, each in a fresh process, until its time is up.
#pragma once

#include "harness/trial/case_runner.hpp"

namespace fftcheck {

// `input` is the file for input=file, or empty.
TrialSettings investigation_settings(const TargetChoice& choice, const std::string& input,
                                     std::optional<double> max_ulp);

// Runs `before`, then `c`, in one new worker, and returns the result of `c`.
Result run_fresh(Target& target, const TrialSettings& settings, const std::vector<Case>& before,
                 const Case& c);

// How often a case is tried before it counts as not failing.
inline constexpr int tries_to_reproduce = 5;

// Three failures in a row show a steady fault; the rate of an intermittent one takes more runs.
constexpr bool rate_needs_more_runs(int failures, int runs) {
  return runs < (failures == runs ? 3 : 12);
}

// How many clean runs it takes to be 99% sure that a fault is absent, when it showed in `failures`
// of `runs`.
int runs_to_trust(int failures, int runs);

enum class Effect { same, cured, other_failure, untested };

struct Experiment {
  std::string factor;  // such as "precision"
  std::string change;  // such as "f64"
  Effect effect = Effect::untested;
  Result result;
};

class Experimenter {
 public:
  Experimenter(TrialSettings settings, Deadline deadline)
      : settings_(std::move(settings)), deadline_(deadline) {}

  // From here on, experiments are compared with this failure, and tried up to `tries` times.
  void look_for(const Result& failure, int tries);
  // The cases that every experiment runs first, for a failure that depends on them.
  void set_prelude(std::vector<Case> cases) { prelude_ = std::move(cases); }
  const std::vector<Case>& prelude() const { return prelude_; }

  Experiment test(Target& target, const Case& c) { return test(target, prelude_, c); }
  Experiment test(Target& target, const std::vector<Case>& before, const Case& c);

  bool out_of_time() const { return Clock::now() > deadline_; }
  // Whether an experiment was left out for lack of time.
  bool cut_short() const { return cut_short_; }
  Deadline deadline() const { return deadline_; }
  const TrialSettings& settings() const { return settings_; }

 private:
  TrialSettings settings_;
  Deadline deadline_;
  std::string symptom_;
  int tries_ = 1;
  std::vector<Case> prelude_;
  bool cut_short_ = false;
};

}  // namespace fftcheck
