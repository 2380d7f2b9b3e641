// From what the command line asks for to a stream of cases. docs/suites.md has the rules.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cases/suite/suite_file.hpp"

namespace fftcheck {

struct SelectionSpec {
  // Cases come first, then suites; with neither, the smoke suite. Any of the filters may match.
  std::vector<std::string> cases, suites, filters;
  std::int64_t seed = 0;              // of the random suite; added to the seeds of other suites
  std::optional<std::int64_t> count;  // applied before sharding
  int shard = 1, shards = 1;
  bool coverage_first = false;  // start with a few cheap cases that have every feature between them
  bool bounded_memory = false;  // drop only the repeats of recent names
  Edition edition = Edition::current;
};

struct Selected {
  std::uint64_t index;  // in the selection before sharding and reordering, from 0
  Case c;
  std::string name;
  std::string suite;  // see NamedCase
};

// Reads its suite files once, on construction. Expansion is lazy, so next() too can throw a
// UsageError, for a mistake that only a late combination of a group shows.
class Selection {
 public:
  explicit Selection(const SelectionSpec& spec);
  Selection(Selection&&) noexcept;
  Selection& operator=(Selection&&) noexcept;
  ~Selection();

  std::optional<Selected> next(const SearchStep& step = [] {});
  void rewind();

  // The random suite with no count. It still ends once a filter lets nothing new through.
  bool endless() const;

  // Identifies the unsharded selection by what the suites say, wherever they lie and however they
  // are laid out.
  std::string fingerprint() const;

 private:
  struct Sources;
  class Pass;
  std::unique_ptr<const Sources> sources_;
  std::unique_ptr<Pass> pass_;
};

// Sorted, with `random`.
std::vector<std::string> builtin_suites();

}  // namespace fftcheck
