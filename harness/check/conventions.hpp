// The calls that could turn an array of one shape and type into another: the conventions.
//
// They are a closed set, that of NumPy's and SciPy's arguments. Nothing in it is fitted to the
// values, since a free scale or precision would explain a fault away.
#pragma once

#include <string>
#include <vector>

#include "harness/check/readings.hpp"

namespace fftcheck {

// The most usual ones come first. Each has `array` and `axes`, and is not yet canonical, because
// there may be thousands, of which few are looked at again.
std::vector<Case> conventions_for(const Reading& reading);

// The canonical case for one of them, with the shortest name that `check` takes for its arrays.
Case case_for(Case convention);

// Such a case as Python, as in "numpy.fft.rfftn(x, axes=(1, 0))".
std::string python_call(const Case& c);

}  // namespace fftcheck
