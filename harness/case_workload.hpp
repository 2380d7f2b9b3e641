// The FFT cases of a run, as a workload.
#pragma once

#include "harness/run_options.hpp"
#include "harness/workload.hpp"

namespace fftcheck {

std::unique_ptr<Workload> case_workload(const RunOptions& options);

}  // namespace fftcheck
