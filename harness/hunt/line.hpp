// Finds where each path begins and ends on a line: the cases that differ in one number, such as a
// length. A fault that lives at one length is most likely at such an end, where a buffer is just
// full or another algorithm has just taken over.
#pragma once

#include <array>
#include <bitset>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "harness/hunt/length_class.hpp"
#include "harness/hunt/path_book.hpp"

namespace fftcheck::hunt {

class Line {
 public:
  // Its values go from `low` to `high`. `known_ends` holds those that other lines have found for
  // the same number, which are tried first; it gets this line's too.
  Line(std::int64_t low, std::int64_t high, std::set<std::int64_t>& known_ends, Dice& dice);

  // A value to try. Nothing if all that is left to do waits for answers.
  std::optional<std::int64_t> next();
  // For a value that was asked for, or any other. It has no paths if its case could not be run.
  void learn(std::int64_t value, const Paths* paths);
  // Has a value tried soon, unless it has been.
  void suggest(std::int64_t value);

  bool is_done() const;
  // Whether so many cases showed no path that the rest will not either.
  bool is_barren() const;
  bool is_bisecting() const { return !ladder_.empty() || !queues_[0].empty(); }

  struct FoundEnd {
    std::int64_t value;
    bool is_wide;  // its path has more than a few values
  };
  // The values on either side of the ends that have been found since the last call.
  std::vector<FoundEnd> take_ends() { return std::exchange(ends_, {}); }

 private:
  struct Sample {
    LengthClass sort;
    bool answered = false;
    const Paths* paths = nullptr;
  };
  struct Reach {
    std::int64_t first, last;
    int samples = 0;
    std::array<std::int64_t, 2> told{};  // the ends that take_ends() has given
    std::array<bool, 2> queued{};        // downwards and upwards
  };
  struct End {
    PathId path;
    int direction;
  };
  struct Probe {
    std::optional<std::int64_t> value;  // nothing once the end is pinned down
    bool waits = false;
    bool bisects = false;
    bool patchy = false;     // the path skips some of its own class, so it may have no clear end
    std::int64_t bound = 0;  // the nearest value without the path, unless it waits
  };
  using Classes = std::bitset<length_classes>;

  Classes classes_without(const End& end, std::int64_t from) const;
  std::optional<std::int64_t> between(std::int64_t from, std::int64_t bound,
                                      const Classes& without) const;
  Probe probe_for(const End& end) const;
  void offer_smooth_ends(std::int64_t from, int direction);
  std::optional<std::int64_t> next_from(std::size_t queue);
  std::int64_t ask(std::int64_t value);

  std::int64_t low_, high_;
  std::set<std::int64_t>& known_ends_;
  std::deque<std::int64_t> ladder_;
  std::map<std::int64_t, Sample> samples_;
  std::map<PathId, Reach> reaches_;
  // By urgency: bisections of paths that fill a range, other bisections, and the rest.
  std::array<std::deque<End>, 3> queues_;
  std::vector<FoundEnd> ends_;
  std::size_t answers_ = 0;
};

}  // namespace fftcheck::hunt
