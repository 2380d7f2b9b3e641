// From what the command line asks for to a stream of cases. docs/suites.md has the rules.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cases/suite/suite.hpp"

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
  Provenance provenance;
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

// Remembers names in 32 to 64 bytes each, whatever their length.
//
// A name is kept as 128 bits of hash: the chance that two of a billion collide is below 1e-20.
class SeenNames {
 public:
  // A bounded set holds at least this many of the latest names, and at most twice as many.
  static constexpr std::size_t generation = std::size_t{1} << 17;

  explicit SeenNames(bool bounded) : bounded_(bounded) {}

  // False if the name is there already.
  bool insert(std::string_view name);

 private:
  using Key = std::array<std::uint64_t, 2>;
  // Open addressing: a power of two of slots, at most half of them used, the others zero.
  using Table = std::vector<Key>;

  static Key& slot_for(Table& table, const Key& key);
  void make_room();

  bool bounded_;
  Table current_ = Table(64);
  Table previous_ = Table(1);
  std::size_t used_ = 0;
};

}  // namespace fftcheck
