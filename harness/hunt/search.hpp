// The hunt on one target: which case to try next, given what the others did.
//
// Cases come from a dozen tactics. Each gets a share of the time, and not of the cases, so a few
// large transforms cannot crowd out thousands of small ones. A tactic's share grows while it finds
// new paths faster than the others do.
#pragma once

#include <array>

#include "core/clock.hpp"
#include "core/glob_set.hpp"
#include "drivers/gpu/checkers.hpp"
#include "harness/hunt/boundaries.hpp"
#include "harness/hunt/fault_book.hpp"
#include "harness/hunt/outlook.hpp"

namespace fftcheck::hunt {

struct SearchSettings {
  std::uint64_t seed = 0;
  std::vector<std::string> filters;
  double budget = 0;  // in seconds, which limits the size of a case
  bool strict = false;
  // Whether other hunts, earlier or in other shards, take the commonest lines too.
  bool has_company = false;
  std::vector<Case> first;            // tried next
  std::vector<Case> accepted;         // the failures that the baseline names, which are tried first
  std::vector<Case> corpus;           // tried in up to half of the time
  std::vector<Case> parents;          // only changed
  std::vector<std::string> features;  // of the target
  const Checker* checker = nullptr;   // that it runs under
};

class Search {
 public:
  Search(SearchSettings settings, std::function<void(const FaultBook::Failure&)> on_fault);

  struct Wanted {
    Case c;
    bool scout = false;  // only its paths are wanted
  };

  // With `only_shrink`, it starts nothing but what the faults so far need.
  std::optional<Wanted> next(bool only_shrink);
  // Takes one of the cases that were to be tried before any was drawn, if some are left.
  std::optional<Case> take_starting_case() { return take_untried(settings_.first); }
  // For a case that is run without having come from next().
  void expect(const Case& c);
  // For any case, also one of an earlier attempt. It has no result if its target was lost.
  void learn(const Case& c, const Result* result, double seconds);

  // The result has only paths, and is null if the scout could not tell them.
  void learn_of_scout(const Case& c, const Result* result, double seconds);

  // Roughly, for one failure.
  double seconds_to_shrink() const;
  bool awaits_results() const { return !under_way_.empty(); }
  FaultBook& faults() { return faults_; }
  const PathBook& paths() const { return book_; }
  bool knows_paths_of(const Case& c) const;

 private:
  enum class Tactic {
    shrink,
    replay,
    near_ends,
    far_ends,
    small,
    medium,
    large,
    factors,
    size,
    transform,
    axes,
    layout,
    option
  };
  static constexpr std::size_t tactics = 13;

  struct Account {
    double clock = 0;                             // its seconds, divided by its share
    double total = 0;                             // of its seconds
    double cases = 1, seconds = 0.05, gains = 0;  // of late
  };
  struct UnderWay {
    Tactic tactic;
    double charged;
    Traits traits;
    Stopwatch watch;
  };

  Account& account(Tactic tactic) { return accounts_.at(static_cast<std::size_t>(tactic)); }
  double share_of(Tactic tactic);
  bool matches(const Case& c) const;
  bool has_time_for(const Case& c) const;
  bool is_stuck_like(const Traits& traits) const;
  std::optional<Case> take_untried(std::vector<Case>& cases);
  bool is_worth_scouting(const Case& c) const;
  std::optional<Wanted> at_boundary(Boundaries& boundaries);
  Form variation(Tactic tactic);
  Form for_target(Form form);
  double promise_of(const Case& c, const Traits& traits, Tactic tactic) const;
  std::optional<Case> most_novel(Tactic tactic);
  std::optional<Wanted> propose(Tactic tactic);
  Wanted hand_out(Wanted wanted, Tactic tactic);
  void answer(std::uint64_t key, const Paths* paths);
  void pay(std::uint64_t key, double seconds, int news);

  SearchSettings settings_;
  std::mt19937_64 engine_;
  Dice dice_{engine_};
  GlobSet filters_;
  double most_work_;
  std::set<std::uint64_t> accepted_;
  Tried tried_, scouted_;
  bool is_starved_ = false;  // it found nothing to try, and has learnt nothing since
  double plan_seconds_ = 0;  // a moving mean
  std::unordered_multimap<std::uint64_t, UnderWay> under_way_;
  std::unordered_multimap<std::uint64_t, Boundaries::Question> questions_;
  std::array<Account, tactics> accounts_;
  PathBook book_;
  FaultBook faults_;
  Declines declines_;
  Novelty novelty_;
  Boundaries near_, far_;
};

}  // namespace fftcheck::hunt
