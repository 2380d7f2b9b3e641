// What a baseline expects of one target, indexed for looking up results.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/glob_set.hpp"
#include "reports/baseline/baseline_file.hpp"
#include "reports/store/report.hpp"

namespace fftcheck {

class Expectations {
 public:
  explicit Expectations(BaselineSection section);
  // `observe` sees each result too, which spares its caller a second reading.
  explicit Expectations(const SavedReport& report,
                        const std::function<void(const Result&)>& observe = {});

  // Its `not_judged` has been emptied into the index.
  const BaselineSection& section() const { return section_; }
  // Of the report that this came from.
  const std::optional<TargetKey>& key() const { return key_; }

  // Those for this very case come first, then the globs.
  std::vector<const KnownEntry*> entries_for(const std::string& name) const;

  // For a failure in a hunt that no entry accepts by name. Null if there is none.
  const KnownEntry* entry_for_its_fault(const Result& failure) const;

  bool lists(Outcome not_judged, const std::string& name) const;
  // For a result that is neither a pass nor a failure: why that is lost coverage, if it is.
  std::optional<std::string_view> loss(const Result& result) const;

 private:
  void index_entries();
  std::optional<std::string_view> loss_against_run(const Result& result) const;

  BaselineSection section_;
  std::optional<TargetKey> key_;
  GlobSet entries_;
  std::map<Outcome, GlobSet> not_judged_;

  // Of a saved run, by the hashes of the names.
  std::vector<std::uint64_t> passed_;  // sorted
  std::unordered_map<std::uint64_t, Outcome> failed_or_not_run_;
};

// How a result stands against all that is expected of its target.
BaselineMark assess_against(const std::vector<const Expectations*>& expectations,
                            const Result& result, bool strict);

// Of two targets of `key`'s lineage, the one with the higher nearness is its counterpart.
int nearness(const TargetKey& key, const TargetKey& candidate);

}  // namespace fftcheck
