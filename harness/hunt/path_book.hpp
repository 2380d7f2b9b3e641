// The paths that one target has shown, and the cheapest case that passed on each.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "cases/options/dice.hpp"
#include "reports/store/result.hpp"

namespace fftcheck::hunt {

using PathId = std::uint32_t;
using Paths = std::vector<PathId>;  // sorted

class PathBook {
 public:
  struct Noted {
    const Paths* paths;  // it lives as long as the book
    int news;            // how many of them no case had used
  };
  Noted note(const Case& c, const Result& result);

  // A case beside a boundary, which is worth keeping though it may not be the cheapest on any path.
  void add_edge(const Case& c);
  // A case to change, from elsewhere than a result.
  void add_parent(const Case& c);

  std::size_t size() const { return paths_.size(); }
  bool has_parents() const { return !parents_.empty(); }
  // It favours those with rare paths, those that are quick, and those seldom picked before.
  Case pick_parent(Dice& dice);

  // The names that a later hunt needs to reach the same paths and boundaries.
  std::vector<std::string> worth_keeping() const;

 private:
  struct Parent {
    Case c;
    double work;
    const Paths* paths = nullptr;
    int held = 0;  // paths on which it is the cheapest
    int picked = 0;
  };
  struct Path {
    std::uint64_t uses = 0;
    std::optional<std::size_t> cheapest;  // among the parents
  };

  double promise_of(const Parent& parent) const;

  std::unordered_map<std::string, PathId> ids_;
  std::vector<Path> paths_;
  std::set<Paths> combinations_;
  std::vector<Parent> parents_;
  std::vector<Case> edges_;
};

}  // namespace fftcheck::hunt
