// Turns what a memory checker printed during a case into findings.
#pragma once

#include <string_view>

#include "drivers/gpu/checkers.hpp"
#include "harness/trial/outcome.hpp"

namespace fftcheck {

// Adds a finding for each sort of report in `log`, which quotes the first such report.
void add_reports(const Checker& checker, std::string_view log, Result& result);

}  // namespace fftcheck
