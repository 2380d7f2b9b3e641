// A group of a suite: lists and ranges, crossed one combination at a time.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cases/case.hpp"
#include "cases/suite/number_range.hpp"
#include "cases/suite/suite_node.hpp"
#include "core/glob_set.hpp"

namespace fftcheck {

// What a suite says of a case: where it comes from, and a remark.
struct Provenance {
  std::string source, note;

  bool empty() const { return source.empty() && note.empty(); }
  // The suite's words are about the cases that the control is compared with.
  Provenance for_control() const;
};

struct NamedCase {
  explicit NamedCase(Case canonical_case);

  Case c;
  std::string name;
  std::string suite;  // the outermost built-in suite that listed it, if any did
  Provenance provenance;
};

// Called before each candidate, since millions may be dropped on the way to one case. It may throw
// to end the search, which can be taken up again later.
using SearchStep = std::function<void()>;

// One key of a group and what it lists: words as a case name spells them, or ranges.
struct Dimension {
  using Item = std::variant<std::string, NumberRange>;

  std::string key;  // length, shape, kind, precision, layout, options, or an option of a case
  std::vector<Item> items;
};

struct Group {
  std::string place;                  // in its file, for messages
  std::vector<Dimension> dimensions;  // slowest first; `length` before `shape`
  GlobSet exclusions;
  std::vector<Case> controls;
  Provenance provenance;
};

// "Nx8" with the length put in for each N.
Shape fill_shape(std::string_view pattern, std::string_view length);

// Yields the combinations that are valid cases, then the controls. The group must outlive it.
class GroupCursor {
 public:
  // A group that yields nothing in so many combinations is taken to be a mistake.
  static constexpr int patience = 20'000;

  explicit GroupCursor(const Group& group);

  // Throws UsageError if no combination is a case, or if one is invalid and not just inapplicable.
  std::optional<NamedCase> next(const SearchStep& step);

 private:
  // Like a wheel of an odometer.
  class Wheel {
   public:
    explicit Wheel(const Dimension& dimension) : dimension_(&dimension) { turn(); }
    // False when it has come round to its first value.
    bool turn();
    const std::string& key() const { return dimension_->key; }
    const std::string& value() const { return value_; }

   private:
    const Dimension* dimension_;
    std::size_t next_item_ = 0;
    std::optional<RangeCursor> range_;
    std::string value_;
  };

  Case combine() const;
  std::optional<NamedCase> try_combination();
  std::string combination_text() const;

  const Group* group_;
  std::vector<Wheel> wheels_;
  bool crossed_all_ = false;
  bool yielded_ = false;
  std::string first_refusal_;
  std::size_t next_control_ = 0;
};

Group read_group(const SuiteNode& node);

// What groups and suites have in common: lists of names, the globs under "exclude", and their
// "source" and "note".
std::vector<Case> read_case_names(const std::vector<SuiteNode>& nodes);
GlobSet read_exclusions(const SuiteNode::Members& members);
Provenance read_provenance(const SuiteNode::Members& members);

}  // namespace fftcheck
