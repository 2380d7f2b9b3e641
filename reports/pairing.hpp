// Which target of one run is compared with which of another.
#pragma once

#include <utility>
#include <vector>

#include "reports/report.hpp"

namespace fftcheck {

// It points into the lists that it was made from.
struct Pairing {
  std::vector<std::pair<const SavedReport*, const SavedReport*>> pairs;  // old, new
  std::vector<const SavedReport*> only_before, only_after;
};

// By back end, model and driver family; with `across`, by whatever the runs have in common. Throws
// UsageError if that gives no pair.
Pairing pair_targets(const std::vector<SavedReport>& before, const std::vector<SavedReport>& after,
                     bool across);

}  // namespace fftcheck
