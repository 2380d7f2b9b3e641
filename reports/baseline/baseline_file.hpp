// The baseline that people edit, as a value and as JSON. docs/nightly.md describes it.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "reports/store/report.hpp"
#include "reports/store/result.hpp"

namespace fftcheck {

// Which cases the runs behind a baseline file had. The file names no passes, and this is what tells
// a case that stopped being judged from one that a built-in suite has gained since.
struct SeenCases {
  // Each stands for all that it held in the first release, which keeps most files short.
  std::set<std::string> suites;
  std::vector<std::uint64_t> others;  // sorted digests of names

  void add(const SavedReport& report);
  bool is_new_to_its_suite(const Result& result) const;
};

std::string digests_as_text(const std::vector<std::uint64_t>& digests);
// Throws UsageError.
std::vector<std::uint64_t> digests_from_text(std::string_view text);

inline constexpr int baseline_version = 1;

// The reason of a generated flaky entry. With a reason, it outlasts the nights on which it passes.
inline constexpr std::string_view flaky_reason = "flaky";
// Whether it is that reason, to which someone may have added a remark.
bool says_flaky(std::string_view reason);

struct KnownEntry {
  std::string pattern;  // a case's name, or a glob
  Outcome outcome = Outcome::wrong;
  std::vector<Finding> findings;  // a result may have fewer, but no others
  std::optional<double> max_l2, max_linf, max_ulp;
  std::string stage, signal, message;  // globs; empty for any
  std::string cause;                   // as has_cause() takes it; empty for any
  bool flaky = false;                  // it accepts only a failure that does not recur
  std::string reason;
  std::string link;
  bool repeats_fault = false;  // in a saved hunt; a file has no such entries
};

// A deque, since a vector of a million entries would need three times their room as it grows.
using KnownEntries = std::deque<KnownEntry>;
// Names and globs, by the outcome that is expected of them.
using NotJudged = std::map<Outcome, std::vector<std::string>>;

struct BaselineSection {
  std::string backend = "*", model = "*", driver_family = "*";  // globs
  KnownEntries known;
  std::optional<std::size_t> cards;  // how many identical ones a run must have, if it has any

  // With this the section vouches for coverage: every case that it does not list must be judged.
  std::optional<NotJudged> not_judged;
  SeenCases seen;
  // Only in files whose `not_judged` was shortened with globs: the run that they were made from.
  std::string selection;
  Environment setup;  // the setup_of() the run that was accepted last; older files have none
};

// "BACKEND on MODEL (DRIVER FAMILY)", of a section or a key.
template <class Target>
std::string lineage_name(const Target& target) {
  return one_line(target.backend + " on " + target.model + " (" + target.driver_family + ")");
}

bool applies_to(const BaselineSection& section, const TargetKey& key);

// How many cards of `key`'s lineage are among `keys`.
std::size_t count_cards(const TargetKey& key, const std::vector<TargetKey>& keys);

// Whether the entry describes this result, leaving its name aside.
bool accepts(const KnownEntry& entry, const Result& result);

// The entry that accepts this failure, and no much larger error.
KnownEntry entry_for(const Result& failure);

// Gives an entry that accepts this failure what it lacks to tell it from others. Returns whether
// it lacked anything.
bool tighten(KnownEntry& entry, const Result& failure);

inline constexpr std::size_t max_baseline_bytes = std::size_t{64} << 20;

// Throws UsageError, naming the file and the entry.
std::vector<BaselineSection> read_baseline_file(const std::filesystem::path& file);

// Whether a baseline's text has comments, which baseline_text() cannot carry over.
bool has_comments(std::string_view text);

// Sorted, with one entry a line. Throws UsageError if it would be too large to read again.
std::string baseline_text(std::vector<BaselineSection> sections);

}  // namespace fftcheck
