// Which reports of the run that --since names can be compared with a target.
#pragma once

#include <algorithm>

#include "core/text.hpp"
#include "reports/analysis/phrases.hpp"
#include "reports/baseline/baseline_file.hpp"
#include "reports/store/report.hpp"

namespace fftcheck::repro {

inline bool is_same_target(const TargetKey& a, const TargetKey& b) {
  return same_lineage(a, b) && a.instance == b.instance;
}

// A sentence if there is an earlier run and it lacks the target; otherwise nothing.
inline std::string why_not_compared(const std::vector<SavedReport>& earlier, const TargetKey& key) {
  std::vector<std::string> names;
  for (const SavedReport& report : earlier) {
    if (is_same_target(report.header.key, key)) return "";
    names.push_back(lineage_name(report.header.key));
  }
  if (names.empty()) return "";
  return "The run of --since lacks this target, so nothing is compared with it. It has " +
         shortened(join(names, ", "), 400) + ".";
}

}  // namespace fftcheck::repro
