#include "reports/analysis/catch.hpp"

#include <algorithm>

#include "core/hash.hpp"

namespace fftcheck {

void Catch::add(const Result& result, bool strict) {
  for (const auto& path : result.paths) {
    if (paths_.insert(hash_text(path)).second) first_seen_.push_back(results_);
  }
  ++results_;
  if (!is_failure(result.outcome, strict)) return;
  CaughtFault& fault = faults_[fault_of(result)];
  if (++fault.count == 1 || !is_repeat_of_fault(result)) fault.smallest = result;
  fault.is_news |= fails_run(result, strict);
}

std::vector<CaughtFault> Catch::faults() const {
  std::vector<CaughtFault> all;
  all.reserve(faults_.size());
  for (const auto& entry : faults_) all.push_back(entry.second);
  std::stable_sort(all.begin(), all.end(), [](const CaughtFault& a, const CaughtFault& b) {
    return std::pair(a.is_news, a.count) > std::pair(b.is_news, b.count);
  });
  return all;
}

std::uint64_t Catch::late_paths() const {
  return first_seen_.end() -
         std::lower_bound(first_seen_.begin(), first_seen_.end(), results_ - results_ / 10);
}

}  // namespace fftcheck
