// Whether to take the versions of a diff's new run, as advice in a few sentences.
#pragma once

#include "reports/analysis/diff.hpp"

namespace fftcheck {

enum class Safety {
  safe,      // for the cases that were compared, and pass
  costly,    // still right, but less accurate or slower
  unproven,  // the comparison has gaps, or nothing passes
  unsafe,
};
constexpr std::array<std::string_view, 4> enum_names(Safety /*tag*/) {
  return {"safe", "costly", "unproven", "unsafe"};
}

struct UpgradeVerdict {
  Safety safety;
  std::string advice;
  // A sentence each on the versions, new faults, fixes, accuracy, speed and what was not compared.
  std::vector<std::string> reasons;
};

UpgradeVerdict judge_upgrade(const RunDiff& diff, const TargetDiff& target);

}  // namespace fftcheck
