// The baseline that people edit, as a value and as JSON. docs/nightly.md describes it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "reports/result.hpp"

namespace fftcheck {

inline constexpr int baseline_version = 1;

struct KnownEntry {
  std::string pattern;  // a case's name, or a glob
  Outcome outcome = Outcome::wrong;
  std::vector<Finding> findings;  // a result may have fewer, but no others
  std::optional<double> max_l2, max_linf, max_ulp;
  std::string message;  // a glob for the result's message; empty for any
  std::string reason;
  std::string link;
};

struct BaselineSection {
  std::string backend = "*", model = "*", driver_family = "*";  // globs
  std::vector<KnownEntry> known;
  std::optional<std::size_t> cards;  // how many identical ones a run must have, if it has any

  // With this the section vouches for coverage: every case that it does not list was judged.
  std::optional<std::map<Outcome, std::set<std::string>>> not_judged;
  std::string selection;  // of the run that `not_judged` came from
};

// "vkfft-opencl on haswell (pocl)", of a section or a key.
template <class Target>
std::string lineage_name(const Target& target) {
  return one_line(target.backend + " on " + target.model + " (" + target.driver_family + ")");
}

bool is_glob(std::string_view pattern);
bool applies_to(const BaselineSection& section, const TargetKey& key);

// How many cards of `key`'s lineage are among `keys`.
std::size_t count_cards(const TargetKey& key, const std::vector<TargetKey>& keys);

// Whether the entry describes this result, leaving its name aside.
bool accepts(const KnownEntry& entry, const Result& result);

// The entry that accepts this failure, and no much larger error.
KnownEntry entry_for(const Result& failure);

// Globs that match `name`, widest first, and then the name itself. Any name that one of these
// globs matches has it in its own list, so they can be looked up without matching.
std::vector<std::string> covering_patterns(std::string_view name);

inline constexpr std::size_t max_baseline_bytes = std::size_t{64} << 20;

// Throws UsageError, naming the file and the entry.
std::vector<BaselineSection> read_baseline_file(const std::filesystem::path& file);

// Whether a baseline's text has comments, which baseline_text() cannot carry over.
bool has_comments(std::string_view text);

// Sorted, with one entry a line.
std::string baseline_text(std::vector<BaselineSection> sections);

}  // namespace fftcheck
