// One probe, once, on one worker: makes its operands, has the kernel run, and judges the results.
#pragma once

#include "cases/probe.hpp"
#include "harness/trial.hpp"
#include "harness/worker.hpp"

namespace fftcheck {

// A failure of the worker is a result, not an exception.
Trial run_probe(Worker& worker, const Probe& probe, const DeviceInfo& device, double timeout);

}  // namespace fftcheck
