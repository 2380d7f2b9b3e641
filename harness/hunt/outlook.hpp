// What the results so far say of a case that has not been run, from the cases that it is like.
#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "reports/analysis/groups.hpp"

namespace fftcheck::hunt {

// Learns what a target declines, without the worker's reasons, which may be all alike.
class Declines {
 public:
  void note(const Traits& traits, bool declined);
  // Near 1 if the case has a trait, or a pair of them, that has only ever been declined.
  double chance(const Traits& traits) const;

 private:
  struct Counts {
    std::uint32_t declined = 0, taken = 0;
  };
  std::vector<Counts> pairs_ = std::vector<Counts>(Traits().size() * Traits().size());
};

// Which sorts of case have seldom been tried, or have often shown new paths. It keeps a hunt broad,
// also where there are no paths to go by.
class Novelty {
 public:
  void tried(const Case& c, const Traits& traits);
  void gained(const Case& c, int new_paths);

  // How many new paths its axes may bring, going by others of their size and their factors.
  double of_lengths(const Case& c) const;
  // 1 for a placement and layout that no such transform has had, and less the more have.
  double of_layout(const Case& c, const Traits& traits) const;

 private:
  struct Cell {
    double tries = 0, gains = 0;
  };
  Cell cell(std::uint64_t key) const;

  std::unordered_map<std::uint64_t, Cell> cells_;
  std::unordered_set<std::uint64_t> axes_;  // those that have been tried, with their exact lengths
};

}  // namespace fftcheck::hunt
