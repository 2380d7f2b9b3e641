// Sorts the failures of one target into faults.
//
// Two failures are one fault only on evidence: they shrink to the same case, or to cases of one
// kind that need the same sort of layout, or what they have in common fails nearly every time.
#pragma once

#include <deque>
#include <functional>
#include <list>
#include <set>

#include "harness/hunt/tried.hpp"
#include "reports/analysis/groups.hpp"

namespace fftcheck::hunt {

class FaultBook {
 public:
  struct Failure {
    Case c;
    std::uint64_t index;
    Outcome outcome;
    std::string symptom;
    Traits traits;
    const Paths* paths;
    bool flaky;
    bool known;     // to the baseline
    bool accepted;  // by its very name, so that it is where its fault's shrinking ends
    std::optional<std::size_t> fault;
    bool claimed = false;  // by a shrink
  };

  // Shrinking tries only the cases that `allowed` lets through. `on_fault` hears of each new fault.
  FaultBook(const Tried& tried, std::function<bool(const Case&)> allowed,
            std::function<void(const Failure&)> on_fault)
      : tried_(tried), allowed_(std::move(allowed)), on_fault_(std::move(on_fault)) {}

  // Failures of this case's kind and precision then share a fault with no others. A baseline has
  // accepted the case, and must not come to excuse a new fault that shrinks to it from afar.
  void keep_apart(const Case& accepted) { apart_.emplace(accepted.kind, accepted.precision); }

  void note_pass(const Traits& traits, const Paths* paths);
  void note_failure(const Case& c, const Result& result, const Traits& traits, const Paths* paths,
                    bool accepted);

  // A case that would take some shrink further.
  std::optional<Case> next();
  bool is_shrinking() const { return !shrinks_.empty() || !unclaimed_.empty(); }
  // Gives every failure a fault by what is known so far.
  void settle();

  // That the case would only show a fault again.
  double chance_of_repeat(const Case& c, const Traits& traits) const;

  std::size_t size() const;
  struct Sorted {
    const Failure& failure;
    const Failure& smallest;  // of its fault
    const Failure& stand_in;  // the same among those of its own kind and precision
  };
  // The failures that have a fault.
  std::vector<Sorted> sorted() const;

 private:
  struct Seen {
    Traits traits;
    const Paths* paths;
    const Failure* failure;  // null for a pass
  };
  struct Tally {
    double failed = 0, passed = 0;

    double rate() const { return failed / (failed + passed + 1); }
  };
  // What some failures have in common, and how the cases with all of that have fared.
  struct Core {
    const Failure* first;
    Traits traits;
    Paths paths;
    Tally by_traits, by_both;

    void widen(const Traits& other_traits, const Paths& other_paths);
    void count(const Seen& seen);
    bool holds(const Failure& failure) const;
    bool is_convincing() const;
  };
  struct Fault {
    Core core;
    const Failure* smallest;
    std::optional<std::size_t> merged_into;
  };
  struct Shrink {
    std::vector<Failure*> members;
    Failure* current;
    std::vector<std::pair<Case, std::uint64_t>> steps;  // with their keys
  };

  void remember(const Seen& seen);
  void recount(Core& core) const;
  std::size_t resolve(std::size_t fault) const;
  void join(std::size_t fault, const std::vector<Failure*>& members);
  bool join_unshrunk(Failure& failure, bool out_of_time);
  void conclude(const Shrink& shrink);
  void move_to(Shrink& shrink, Failure& failure);
  bool advance(Shrink& shrink, std::optional<Case>& wanted);
  void start_shrinks();

  const Tried& tried_;
  std::function<bool(const Case&)> allowed_;
  std::function<void(const Failure&)> on_fault_;
  std::set<std::pair<Kind, Precision>> apart_;
  std::deque<Seen> history_;
  std::deque<Failure> failures_;
  std::unordered_map<std::uint64_t, Failure*> by_key_;
  std::deque<Failure*> unclaimed_;
  std::list<Shrink> shrinks_;
  std::vector<Fault> faults_;
};

// How a case fails, as far as that stays the same from shape to shape.
std::string symptom_class(const Result& result);

}  // namespace fftcheck::hunt
