// A saved run as JUnit XML: one suite for each target, and one test for each case.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "reports/report.hpp"

namespace fftcheck {

// It holds a failure or an error exactly when the run's exit code is not 0.
void write_junit(const std::vector<SavedReport>& reports,
                 const std::function<void(std::string_view)>& write);

}  // namespace fftcheck
