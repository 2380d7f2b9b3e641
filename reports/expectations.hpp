// What a baseline expects of one target, indexed for looking up results.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "reports/baseline_file.hpp"
#include "reports/report.hpp"

namespace fftcheck {

class Expectations {
 public:
  explicit Expectations(BaselineSection section);
  // `observe` sees each result too, which spares its caller a second reading.
  explicit Expectations(const SavedReport& report,
                        const std::function<void(const Result&)>& observe = {});

  const BaselineSection& section() const { return section_; }
  // Of the report that this came from.
  const std::optional<TargetKey>& key() const { return key_; }

  // Those for this very case come first, then the globs.
  std::vector<const KnownEntry*> entries_for(const std::string& name) const;

  bool lists(Outcome not_judged, const std::string& name) const;
  // Whether the case is known, or vouched for, to have passed.
  bool passed(const std::string& name) const;

 private:
  void index_entries();

  BaselineSection section_;
  std::optional<TargetKey> key_;
  std::unordered_multimap<std::string, std::size_t> exact_;
  std::vector<std::size_t> globs_;
  std::vector<std::uint64_t> passed_;  // sorted hashes of names
};

// How a result stands against all that is expected of its target.
BaselineMark assess_against(const std::vector<const Expectations*>& expectations,
                            const Result& result, bool strict);

// Of two targets of `key`'s lineage, the one with the higher nearness is its counterpart.
int nearness(const TargetKey& key, const TargetKey& candidate);

}  // namespace fftcheck
