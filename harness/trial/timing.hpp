// How long a transform takes in one process. harness/run/timing_rounds.hpp repeats that in others.
#pragma once

#include "harness/trial/trial.hpp"

namespace fftcheck {

// The seconds that one transform of the whole batch takes with the worker's current plan, after
// that has run for `warm_up` seconds. The buffers are not refilled.
double time_plan(WorkerClient& worker, const Case& c, double warm_up = 0);

// The same for a case that is planned only for this, and is not judged. A device that
// `was_idle` gets a longer warm-up. Throws WorkerFailure.
double time_case(WorkerClient& worker, const Case& c, const TrialSettings& settings, bool was_idle);

}  // namespace fftcheck
