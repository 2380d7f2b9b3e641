// Failures that may be the machine's doing, and not the library's.
#pragma once

#include "core/os/process.hpp"
#include "reports/store/result.hpp"

namespace fftcheck {

// Whether the worker died of a signal that operators, batch systems and the out-of-memory killer
// send. A library may raise one too, so the case is excused only if it does not happen again.
bool killed_from_outside(const Result& result);
bool is_outside_signal(const std::string& name);

// Kernel compilers write to caches and temporary files, and most crash or give some vague status
// when they cannot. Returns the signs that this failure came of a full disk, if there are any.
// Throws InternalError if one of those disks is full now, unless the result has findings to keep.
std::optional<std::string> signs_of_full_disk(const os::ProcessSpec& worker, const Result& result);

}  // namespace fftcheck
