// The command that a reader pastes to see a result again.
#pragma once

#include "reports/report.hpp"

namespace fftcheck {

// "NAME=VALUE " for each variable that steered the driver.
std::string assignments_for(const Environment& environment);

// It runs one case on this target, with the variables that chose its driver, and is quoted for a
// POSIX shell. `verb` may also be "explain" or "repro".
std::string command_for(std::string_view verb, const ReportHeader& header, std::string_view name);

}  // namespace fftcheck
