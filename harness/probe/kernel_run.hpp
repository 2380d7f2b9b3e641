// Has a probe worker run one kernel, and checks everything about its buffers but the values.
#pragma once

#include <map>

#include "drivers/probe/probe_driver.hpp"
#include "harness/worker.hpp"
#include "reference/probe/operands.hpp"

namespace fftcheck {

struct KernelOutput {
  std::vector<double> values;
  std::map<Finding, std::string> damage;
  std::uint64_t input_hash = 0, output_hash = 0;
  double plan_seconds = 0, execute_seconds = 0;
};

// Throws WorkerFailure.
KernelOutput run_kernel(Worker& worker, const Launch& launch,
                        const std::vector<probe::Operands>& operands, int runs);

}  // namespace fftcheck
