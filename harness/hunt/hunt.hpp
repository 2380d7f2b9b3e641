// A hunt is a run whose cases depend on its results. docs/hunting.md describes it for users.
#pragma once

#include "harness/run/workload.hpp"

namespace fftcheck::hunt {

// Throws UsageError if the run has no budget.
std::unique_ptr<Workload> make_hunt(const RunRecord& record);

}  // namespace fftcheck::hunt
