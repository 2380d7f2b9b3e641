// Times cases that have passed, and measures the noise in their times.
//
// A time varies far more from one process to the next, and over seconds, than between executions in
// a row. So a group of cases is timed in several rounds, each of which has a fresh worker.
#pragma once

#include "harness/run/admission.hpp"
#include "harness/run/workload.hpp"

namespace fftcheck {

struct TimedCase {
  Case c;
  Result result;
  Admission::Need room;
  std::vector<double> seconds;  // of each round so far
};

// Roughly what a round spends on a case with this result.
double seconds_per_round(const Result& result);

// Gives each result its time and its noise, or else a message that says why it keeps the time that
// it has. Throws Interrupted and BuildChanged.
void time_in_rounds(std::vector<TimedCase>& group, const Target& target,
                    const TrialSettings& settings, Admission& admission);

}  // namespace fftcheck
