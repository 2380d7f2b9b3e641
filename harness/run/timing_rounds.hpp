// Times cases that have passed, and measures the noise in their times.
//
// A time varies far more from one process to the next, and over seconds, than between executions in
// a row. So a group of cases is timed in several rounds, each of which has a fresh worker.
#pragma once

#include "harness/run/admission.hpp"
#include "harness/run/workload.hpp"
#include "harness/trial/case_runner.hpp"

namespace fftcheck {

struct TimedCase {
  Job job;
  Case c;
  Result result;
  Admission::Need room;
  std::vector<double> seconds;  // of each round so far
};

// Roughly what a round spends on a case with this result.
double seconds_per_round(const Result& result);

// Looks into a case whose result has just become a failure. Returns whether the target still works.
using TimingFailed = std::function<bool(CaseRunner&, TimedCase&)>;

// Gives each result its time and its noise, or else a message that says why it keeps the time that
// it has. A case in which the library fails becomes that failure. Throws Interrupted and
// BuildChanged.
void time_in_rounds(std::vector<TimedCase>& group, Target& target, const TrialSettings& settings,
                    Admission& admission, const TimingFailed& look_into);

}  // namespace fftcheck
