// Whether strides put two elements at one address.
#pragma once

#include "cases/layout.hpp"

namespace fftcheck {

// Exact, also for axes that interleave without nesting. The general problem is hard, so this throws
// UsageError for a layout that a million steps cannot decide.
bool overlaps_itself(const Layout& layout);

}  // namespace fftcheck
