#include "harness/hunt/path_book.hpp"

#include <algorithm>
#include <cmath>

#include "cases/options/name.hpp"
#include "harness/hunt/form.hpp"

namespace fftcheck::hunt {
namespace {

// Below this, a case's time goes into planning and messages.
constexpr double least_work = 30'000;

}  // namespace

PathBook::Noted PathBook::note(const Case& c, const Result& result) {
  const std::size_t before = paths_.size();
  Paths used;
  for (const auto& name : result.paths)
    used.push_back(ids_.try_emplace(name, static_cast<PathId>(ids_.size())).first->second);
  paths_.resize(ids_.size());
  std::sort(used.begin(), used.end());
  const Paths* kept = &*combinations_.insert(std::move(used)).first;

  Parent parent{c, work_of(c) + least_work, kept};
  for (const PathId id : *kept) {
    Path& path = paths_[id];
    ++path.uses;
    if (result.outcome != Outcome::pass) continue;
    if (path.cheapest && parents_[*path.cheapest].work < 2 * parent.work) continue;
    if (path.cheapest) --parents_[*path.cheapest].held;
    path.cheapest = parents_.size();
    ++parent.held;
  }
  if (parent.held > 0) parents_.push_back(std::move(parent));
  return {kept, static_cast<int>(paths_.size() - before)};
}

void PathBook::add_edge(const Case& c) {
  if (std::find(edges_.begin(), edges_.end(), c) == edges_.end()) edges_.push_back(c);
}

void PathBook::add_parent(const Case& c) { parents_.push_back({c, work_of(c) + least_work}); }

double PathBook::promise_of(const Parent& parent) const {
  double rarity = 0;
  if (parent.paths == nullptr) {
    rarity = 0.3;
  } else {
    for (const PathId id : *parent.paths) rarity += 1 / static_cast<double>(paths_[id].uses);
  }
  return std::sqrt(rarity / parent.work) / (3 + parent.picked);
}

Case PathBook::pick_parent(Dice& dice) {
  if (!edges_.empty() && dice.percent(20)) return dice.among(edges_);
  Parent* best = &dice.among(parents_);
  for (int rivals = 3; rivals > 0; --rivals) {
    Parent& rival = dice.among(parents_);
    if (promise_of(rival) > promise_of(*best)) best = &rival;
  }
  ++best->picked;
  return best->c;
}

std::vector<std::string> PathBook::worth_keeping() const {
  std::vector<std::string> names;
  for (const Parent& parent : parents_) {
    if (parent.held > 0) names.push_back(case_name(parent.c));
  }
  for (const Case& c : edges_) names.push_back(case_name(c));
  return names;
}

}  // namespace fftcheck::hunt
