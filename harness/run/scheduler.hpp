// Spreads the selected cases of all targets over --jobs threads.
#pragma once

#include "harness/run/progress.hpp"
#include "harness/run/supervisor.hpp"

namespace fftcheck {

// Runs what the journal has no verdict on, until the cases end, the deadline passes or Ctrl-C
// comes. With `list_rest`, the cases left over are then listed as not run. Returns how each target
// ended.
std::vector<Ending> schedule(RunContext& run, std::vector<Target>& targets, Workload& workload,
                             std::optional<Deadline> deadline, bool list_rest, Progress& progress);

}  // namespace fftcheck
