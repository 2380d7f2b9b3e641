// Starts a program inside a job object, which ends it and all that it starts when its last handle
// closes, however this process ends.
#pragma once

#include <vector>

#include "core/os/process.hpp"
#include "core/os/windows/handle.hpp"

namespace fftcheck::os {

struct Spawned {
  Handle job, process;
  std::error_code error;  // why there is no process
};

// It inherits `output`, as its standard output and error, and `inherited`, and nothing else.
Spawned spawn_in_job(const std::vector<std::string>& command, const EnvironmentChanges& environment,
                     const Handle& output, std::vector<HANDLE> inherited);

}  // namespace fftcheck::os
