// What a run was made with, in the few facts that a baseline keeps, and how two of those differ.
#pragma once

#include <string>
#include <vector>

#include "reports/store/report.hpp"

namespace fftcheck {

struct FactChange {
  std::string name;           // "driver", or SECTION.FACT of the environment
  std::string before, after;  // empty where it is absent
};

// The sections "versions", "variables", "libraries", "limits" and "options".
Environment setup_of(const TargetKey& key, const Environment& environment, const RunInfo& run);
inline Environment setup_of(const ReportHeader& header) {
  return setup_of(header.key, header.environment, header.run);
}

// Versions come first. A section or a version that either side lacks is unknown, and no change.
// Libraries are left to other_build().
std::vector<FactChange> changed_setup(const Environment& before, const Environment& after);

// Such as "libpocl.so.2 is another build", if no version says so already; otherwise empty.
std::string other_build(const Environment& before, const Environment& after);

// Whether it takes the driver, the toolkit or the library to a lower version of the same product.
bool goes_back(const FactChange& change);
bool goes_back(const std::vector<FactChange>& changes);

// Whether the run has an older version than the run that its baseline comes from.
bool is_older_than_baseline(const ReportHeader& header);

}  // namespace fftcheck
