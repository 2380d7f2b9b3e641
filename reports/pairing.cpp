#include "reports/pairing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "reports/expectations.hpp"

namespace fftcheck {
namespace {

const SavedReport* nearest_of_lineage(const std::vector<SavedReport>& reports,
                                      const TargetKey& key) {
  const SavedReport* best = nullptr;
  for (const auto& report : reports) {
    if (!same_lineage(report.header.key, key)) continue;
    if (!best || nearness(key, report.header.key) > nearness(key, best->header.key)) best = &report;
  }
  return best;
}

// The only report with the same back end, or else the only one with the same model.
const SavedReport* only_relative(const std::vector<SavedReport>& reports, const TargetKey& key) {
  if (reports.size() == 1) return &reports.front();
  for (const auto field : {&TargetKey::backend, &TargetKey::model}) {
    const auto related = [&](const SavedReport& other) {
      return other.header.key.*field == key.*field;
    };
    if (std::count_if(reports.begin(), reports.end(), related) != 1) continue;
    return &*std::find_if(reports.begin(), reports.end(), related);
  }
  return nullptr;
}

std::string list_targets(const std::vector<SavedReport>& reports) {
  std::vector<std::string> names;
  names.reserve(reports.size());
  for (const auto& report : reports) names.push_back(lineage_name(report.header.key));
  return join(names, ", ");
}

}  // namespace

Pairing pair_targets(const std::vector<SavedReport>& before, const std::vector<SavedReport>& after,
                     bool across) {
  Pairing pairing;
  for (const auto& report : after) {
    const SavedReport* old = nearest_of_lineage(before, report.header.key);
    if (!old && across) old = only_relative(before, report.header.key);
    if (old) {
      pairing.pairs.emplace_back(old, &report);
    } else {
      pairing.only_after.push_back(&report);
    }
  }
  if (pairing.pairs.empty()) {
    throw UsageError(
        fmt::format("no target is in both runs: the old one has {}, and the new one {}; {}",
                    list_targets(before), list_targets(after),
                    across ? "name the two report files to compare"
                           : "add --across to compare different devices or back ends"));
  }
  for (const auto& report : before) {
    const auto paired = [&](const auto& pair) { return pair.first == &report; };
    if (std::any_of(pairing.pairs.begin(), pairing.pairs.end(), paired)) continue;
    pairing.only_before.push_back(&report);
  }
  return pairing;
}

}  // namespace fftcheck
