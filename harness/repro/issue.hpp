// ISSUE.md: the text to paste into a tracker.
#pragma once

#include "harness/repro/program.hpp"

namespace fftcheck::repro {

// `files` are the names of the bundle's other files.
std::string write_issue(const Subject& subject, const Program& program,
                        const std::vector<std::string>& files);

}  // namespace fftcheck::repro
