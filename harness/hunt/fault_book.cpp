#include "harness/hunt/fault_book.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "harness/hunt/form.hpp"
#include "harness/hunt/shrinking.hpp"
#include "reports/store/failure_signature.hpp"

namespace fftcheck::hunt {
namespace {

constexpr std::size_t longest_history = 100'000;
// More at once would mostly be one fault, which the first shrink then explains for nothing.
constexpr std::size_t most_shrinks = 6, most_shrinks_of_one_symptom = 2;
// Steps that one shrink has under way at once. Those after the first are wasted if that one fails,
// which is dear for a crash, and dearer for a hang.
constexpr int steps_at_once = 3;
constexpr double convincing_rate = 0.75, least_failures = 4;

using Failure = FaultBook::Failure;

// A baseline knows a fault by one case, which therefore stays the one that stands for it.
bool stands_before(const Failure& a, const Failure& b) {
  const auto rank = [](const Failure& f) {
    const std::string name = case_name(f.c);
    return std::tuple(!f.accepted, elements(f.c), f.c.shape.size(), name.size(), name);
  };
  return rank(a) < rank(b);
}

bool has_all(const Traits& traits, const Traits& wanted) { return (traits & wanted) == wanted; }

// Whether it is of the kind of a shrunk case, and has all of the layout that this one needs.
bool has_layout_of(const Failure& failure, const Failure& shrunk) {
  const auto is_laid_out = [](const Case& c) {
    return c.in != Placement{} || c.out != Placement{};
  };
  return is_laid_out(failure.c) && is_laid_out(shrunk.c) && failure.c.kind == shrunk.c.kind &&
         failure.symptom == shrunk.symptom &&
         has_all(failure.traits, shrunk.traits & layout_traits());
}

bool has_all(const Paths& paths, const Paths& wanted) {
  return std::includes(paths.begin(), paths.end(), wanted.begin(), wanted.end());
}

}  // namespace

std::string symptom_class(const Result& result) {
  if (result.outcome != Outcome::wrong) {
    // What was found before a crash or an error depends on the shape.
    Result bare = result;
    bare.findings.clear();
    return signature_of(bare);
  }
  const auto has = [&](Finding finding) {
    return std::count(result.findings.begin(), result.findings.end(), finding) > 0;
  };
  // Beside one tall peak, even noise as large as the whole answer is small by Linf.
  const bool far_off =
      is_far_off(result) ||
      (result.metrics && result.bound && result.metrics->l2 > std::max(0.1, 4 * result.bound->l2));
  // A misplaced read gives NaNs or wrong numbers, and a misplaced write a gap or a stray value, by
  // what happens to lie there.
  if (has(Finding::non_finite) || far_off ||
      (has(Finding::unwritten) && result.findings.size() > 1))
    return "garbage";
  return std::string(name_of(result.findings.front()));
}

void FaultBook::Core::widen(const Traits& other_traits, const Paths& other_paths) {
  traits &= other_traits;
  std::erase_if(paths, [&](PathId id) {
    return !std::binary_search(other_paths.begin(), other_paths.end(), id);
  });
}

void FaultBook::Core::count(const Seen& seen) {
  if (!has_all(seen.traits, traits) ||
      (seen.failure != nullptr && seen.failure->symptom != first->symptom))
    return;
  const auto which = seen.failure != nullptr ? &Tally::failed : &Tally::passed;
  ++(by_traits.*which);
  if (has_all(*seen.paths, paths)) ++(by_both.*which);
}

bool FaultBook::Core::holds(const Failure& failure) const {
  return failure.symptom == first->symptom && has_all(failure.traits, traits) &&
         has_all(*failure.paths, paths);
}

bool FaultBook::Core::is_convincing() const {
  return by_both.failed >= least_failures && by_both.rate() >= convincing_rate;
}

void FaultBook::recount(Core& core) const {
  core.by_traits = core.by_both = {};
  for (const Seen& seen : history_) core.count(seen);
}

void FaultBook::remember(const Seen& seen) {
  history_.push_back(seen);
  if (history_.size() > longest_history) history_.pop_front();
  for (Fault& fault : faults_) {
    if (!fault.merged_into) fault.core.count(seen);
  }
}

void FaultBook::note_pass(const Traits& traits, const Paths* paths) {
  remember({traits, paths, nullptr});
}

void FaultBook::note_failure(const Case& c, const Result& result, const Traits& traits,
                             const Paths* paths, bool accepted) {
  const bool known = result.baseline.standing == Standing::known;
  std::string symptom = symptom_class(result) + (result.flaky ? ", flaky" : "");
  if (apart_.contains({c.kind, c.precision})) symptom += kind_and_precision(result.name);
  Failure& failure =
      failures_.emplace_back(Failure{c, result.index, result.outcome, symptom, traits, paths,
                                     result.flaky, known, known && accepted});
  by_key_[hash_text(result.name)] = &failure;
  remember({traits, paths, &failure});
  // What the baseline names must have its fault before others of that fault come.
  failure.accepted ? unclaimed_.push_front(&failure) : unclaimed_.push_back(&failure);
}

std::size_t FaultBook::resolve(std::size_t fault) const {
  while (faults_[fault].merged_into) fault = faults_[fault].merged_into.value();
  return fault;
}

void FaultBook::join(std::size_t fault, const std::vector<Failure*>& members) {
  fault = resolve(fault);
  Core& core = faults_[fault].core;
  const auto before = std::pair(core.traits, core.paths);
  for (Failure* member : members) {
    member->fault = fault;
    core.widen(member->traits, *member->paths);
  }
  if (before == std::pair(core.traits, core.paths) && core.by_traits.failed > 0) return;
  recount(core);
  for (std::size_t other = 0; other < faults_.size(); ++other) {
    Fault& rival = faults_[other];
    if (other == fault || rival.merged_into || rival.core.first->symptom != core.first->symptom)
      continue;
    Core joint = core;
    joint.widen(rival.core.traits, rival.core.paths);
    recount(joint);
    const Failure &a = *rival.smallest, &b = *faults_[fault].smallest;
    if (!joint.is_convincing() && !(has_layout_of(a, b) && has_layout_of(b, a))) continue;
    core = std::move(joint);
    rival.merged_into = fault;
    if (stands_before(*rival.smallest, *faults_[fault].smallest))
      faults_[fault].smallest = rival.smallest;
  }
}

bool FaultBook::join_unshrunk(Failure& failure, bool out_of_time) {
  for (std::size_t fault = 0; fault < faults_.size() && !failure.accepted; ++fault) {
    const auto& [core, smallest, merged_into] = faults_[fault];
    // One that is smaller than the fault's own case is worth shrinking all the same.
    const bool explained =
        core.holds(failure) && core.is_convincing() && elements(failure.c) >= elements(smallest->c);
    // What does not recur cannot be shrunk, and its cause is seldom in its own case.
    const bool flaky_alike =
        failure.flaky && failure.symptom == smallest->symptom && failure.known == smallest->known;
    const bool likely = out_of_time && (core.holds(failure) || has_layout_of(failure, *smallest));
    if (merged_into || !(explained || flaky_alike || likely)) continue;
    join(fault, {&failure});
    return true;
  }
  return false;
}

void FaultBook::conclude(const Shrink& shrink) {
  if (shrink.current->fault) return join(*shrink.current->fault, shrink.members);
  const Failure& end = *shrink.current;
  const std::size_t before = size();
  faults_.push_back({{&end, end.traits, *end.paths}, &end});
  join(faults_.size() - 1, shrink.members);
  if (size() > before) on_fault_(*faults_.back().smallest);
}

void FaultBook::move_to(Shrink& shrink, Failure& failure) {
  failure.claimed = true;
  shrink.members.push_back(&failure);
  shrink.current = &failure;
  shrink.steps.clear();
  if (failure.fault || failure.flaky || failure.accepted) return;
  std::set<std::int64_t> longest;
  for (const Failure* member : shrink.members)
    longest.insert(*std::max_element(member->c.shape.begin(), member->c.shape.end()));
  for (Case& step : simpler_cases(failure.c, longest.size() > 1)) {
    const auto key = key_of(step);
    if (allowed_(step)) shrink.steps.emplace_back(std::move(step), key);
  }
}

// Takes every step that is known to fail alike. Returns whether the shrink has come to its end.
bool FaultBook::advance(Shrink& shrink, std::optional<Case>& wanted) {
  for (;;) {
    const auto taken =
        std::find_if(shrink.steps.begin(), shrink.steps.end(), [&](const auto& step) {
          const auto found = by_key_.find(step.second);
          return found != by_key_.end() && found->second->symptom == shrink.current->symptom &&
                 std::count(shrink.members.begin(), shrink.members.end(), found->second) == 0;
        });
    if (taken == shrink.steps.end() || shrink.current->fault) break;
    move_to(shrink, *by_key_.at(taken->second));
  }
  if (shrink.current->fault) return true;
  int under_way = 0;
  for (const auto& [step, key] : shrink.steps) {
    const auto attempt = tried_.find(key);
    if (attempt == tried_.end()) {
      if (!wanted && under_way < (shrink.current->outcome == Outcome::wrong ? steps_at_once : 1))
        wanted = step;
      return false;
    }
    under_way += attempt->second.answered ? 0 : 1;
  }
  return under_way == 0;
}

void FaultBook::start_shrinks() {
  for (auto waiting = unclaimed_.begin();
       waiting != unclaimed_.end() && shrinks_.size() < most_shrinks;) {
    Failure& failure = **waiting;
    if (!failure.claimed && !join_unshrunk(failure, false)) {
      const auto alike = std::count_if(shrinks_.begin(), shrinks_.end(), [&](const Shrink& s) {
        return s.current->symptom == failure.symptom;
      });
      if (static_cast<std::size_t>(alike) >=
          (failure.outcome == Outcome::timeout ? 1 : most_shrinks_of_one_symptom)) {
        ++waiting;
        continue;
      }
      move_to(shrinks_.emplace_back(), failure);
    }
    waiting = unclaimed_.erase(waiting);
  }
}

std::optional<Case> FaultBook::next() {
  std::optional<Case> wanted;
  const auto has_ended = [&](Shrink& shrink) {
    const bool ended = advance(shrink, wanted);
    if (ended) conclude(shrink);
    return ended;
  };
  // Those under way go first, so that they claim the failures of their own steps.
  shrinks_.remove_if(has_ended);
  do {
    start_shrinks();
  } while (shrinks_.remove_if(has_ended) > 0);
  return wanted;
}

void FaultBook::settle() {
  while (is_shrinking()) {
    next();
    for (const Shrink& shrink : std::exchange(shrinks_, {})) {
      if (!shrink.current->fault) join_unshrunk(*shrink.current, true);
      conclude(shrink);
    }
  }
}

double FaultBook::chance_of_repeat(const Case& c, const Traits& traits) const {
  double highest = 0;
  for (const Fault& fault : faults_) {
    if (fault.merged_into || !has_all(traits, fault.core.traits)) continue;
    // Where few cases with its traits fail, a fault is likely to belong to its lengths.
    highest =
        std::max(highest, c.shape == fault.smallest->c.shape ? 0.9 : fault.core.by_traits.rate());
  }
  return highest;
}

std::size_t FaultBook::size() const {
  return static_cast<std::size_t>(
      std::count_if(faults_.begin(), faults_.end(), [](const Fault& f) { return !f.merged_into; }));
}

std::vector<FaultBook::Sorted> FaultBook::sorted() const {
  std::map<std::tuple<std::size_t, Kind, Precision>, const Failure*> stand_ins;
  const auto stand_in_for = [&](const Failure& failure) -> const Failure*& {
    return stand_ins[{resolve(failure.fault.value()), failure.c.kind, failure.c.precision}];
  };
  for (const Failure& failure : failures_) {
    if (!failure.fault) continue;
    const Failure*& best = stand_in_for(failure);
    if (best == nullptr || stands_before(failure, *best)) best = &failure;
  }
  std::vector<Sorted> all;
  for (const Failure& failure : failures_) {
    if (failure.fault)
      all.push_back({failure, *faults_[resolve(*failure.fault)].smallest, *stand_in_for(failure)});
  }
  return all;
}

}  // namespace fftcheck::hunt
