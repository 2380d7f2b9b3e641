// Reads a group of a suite file, and checks each of its words where it stands.
#pragma once

#include "cases/suite/group.hpp"
#include "cases/suite/suite_node.hpp"

namespace fftcheck {

Group read_group(const SuiteNode& node);

// What groups and suites have in common: lists of names, and the globs under "exclude".
std::vector<Case> read_case_names(const std::vector<SuiteNode>& nodes);
GlobSet read_exclusions(const SuiteNode::Members& members);

}  // namespace fftcheck
