// Searches an ordered list of versions for the first on which a case fails.
#pragma once

#include <functional>

#include "harness/investigate/version_trial.hpp"

namespace fftcheck {

// Goes on from the job's state file if there is one. `say` gets a line for each version and for the
// answer. Returns whether one version could be named.
bool bisect(const BisectJob& job, const std::function<void(const std::string&)>& say);

}  // namespace fftcheck
