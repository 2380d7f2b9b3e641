// The steps by which a hunt makes a failing case simpler.
//
// They differ from those of `explain`, which keeps a user's kind and precision, because here all
// cases of one fault should end at the same case. So lengths fall onto fixed rungs, and kinds and
// precisions move towards the commonest. No step goes far, or it might land on another fault.
#pragma once

#include <vector>

#include "cases/case.hpp"

namespace fftcheck::hunt {

// The likeliest to still fail come first. `bold` adds longer steps, for a fault that has been
// seen at several lengths.
std::vector<Case> simpler_cases(const Case& c, bool bold);

}  // namespace fftcheck::hunt
