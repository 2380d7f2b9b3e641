// Failures that may be the machine's doing, and not the library's.
#pragma once

#include "core/os/process.hpp"
#include "reports/result.hpp"

namespace fftcheck {

// Whether the worker died of a signal that operators, batch systems and the out-of-memory killer
// send. A library may raise one too, so the case is excused only if it does not happen again.
bool killed_from_outside(const Result& result);
bool is_outside_signal(const std::string& name);

// The note for a case that passed after that.
std::string passed_after_signal(const Result& interrupted);

// Kernel compilers write to caches and temporary files, and most crash or give some vague status
// when they cannot. Throws InternalError if this failure came while one of those disks is full. If
// only the worker's words point to a full disk, the case becomes `not-run`.
void rule_out_full_disk(const os::ProcessSpec& worker, Result& result);

}  // namespace fftcheck
