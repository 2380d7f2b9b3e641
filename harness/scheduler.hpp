// Spreads the selected cases of all targets over --jobs threads.
#pragma once

#include "harness/progress.hpp"
#include "harness/supervisor.hpp"

namespace fftcheck {

// The next case of the run; nothing at its end.
using CaseSource = std::function<std::optional<Selected>()>;

// Runs what the journal does not have yet, until the cases end, the deadline passes or Ctrl-C
// comes. With `list_rest`, the cases left over are then listed as not run. Returns how each target
// ended.
std::vector<Ending> schedule(RunContext& run, std::vector<Target>& targets,
                             const CaseSource& source, std::optional<Deadline> deadline,
                             bool list_rest, Progress& progress);

}  // namespace fftcheck
