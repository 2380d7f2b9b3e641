// Tells a real change in a case's error from the scatter that any reordering of its sums causes.
#pragma once

#include <string_view>

#include "reports/result.hpp"

namespace fftcheck {

// The L2 error in units of roundoff, or a probe's worst error in ULP; NaN if there is none.
double comparable_error(const Result& result);

// The least ratio of two errors that is not scatter.
double drift_threshold(const Case& c);

enum class Drift { none, worse, better };

// Both errors are comparable_error()s of the case called `name`, on the same input.
Drift drift_between(std::string_view name, double before, double after);

// after / before, with errors below that of one rounding counted as that.
double error_ratio(double before, double after);

}  // namespace fftcheck
