// Makes a failure as small as it can be while it still fails the same way.
#pragma once

#include "harness/investigate/lab.hpp"

namespace fftcheck {

// No case of smaller_cases(result) fails the same way, unless time ran out. `known` are experiments
// that need not be run again.
Case shrink_case(Lab& lab, Target& target, Case c, const std::vector<Experiment>& known);

// The lab's prelude becomes a part of itself from which no single case can be dropped.
void shrink_prelude(Lab& lab, Target& target, const Case& c);

}  // namespace fftcheck
