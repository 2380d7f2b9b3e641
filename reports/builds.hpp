// Whether two processes ran the same build of a library and its driver. Version strings cannot
// tell.
#pragma once

#include "reports/report.hpp"

namespace fftcheck {

// The loaded libraries that may bear on results: all but the system's C and C++ run time.
Facts code_under_test(const Environment& environment);

// Each machine of a sharded run may have compiled fftcheck's own workers for itself.
enum class Machines { one, several };

// Such as "libpocl.so.2.10.0 is another build"; empty if nothing shows a difference.
std::string build_difference(const Environment& before, const Environment& now, Machines machines);

}  // namespace fftcheck
