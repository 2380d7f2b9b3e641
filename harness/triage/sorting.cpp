#include "harness/triage/sorting.hpp"

#include <algorithm>
#include <map>

#include "core/os/system.hpp"
#include "harness/hunt/fault_book.hpp"
#include "harness/hunt/form.hpp"
#include "harness/repro/earlier_run.hpp"
#include "reports/catalogue/catalogue.hpp"
#include "reports/store/failure_signature.hpp"

namespace fftcheck::triage {
namespace {

// How many of a fault's smallest cases a new one is compared with.
constexpr std::size_t most_comparisons = 3;

auto size_rank(const Case& c) {
  const std::string name = case_name(c);
  return std::tuple(hunt::elements(c), c.shape.size(), name.size(), name);
}

// The symptom of each case that failed on this target in the earlier run.
std::map<std::string, std::string> earlier_failures(const std::vector<SavedReport>& earlier,
                                                    const TargetKey& key) {
  std::map<std::string, std::string> symptoms;
  for (const SavedReport& report : earlier) {
    if (!repro::is_same_target(report.header.key, key)) continue;
    report.for_each_result([&](Result&& result) {
      if (is_symptom(result)) symptoms[result.name] = signature_of(result);
    });
  }
  return symptoms;
}

std::string why_unsortable(const Result& result, const std::optional<Case>& c) {
  if (is_probe(result.name)) return "a probe uses no FFT library, so the fault is the driver's";
  if (!c) return "this fftcheck cannot read the name of the case";
  if (c->input.kind == InputKind::file) return "the run does not hold the input file";
  return result.flaky ? "it did not recur in a fresh worker during the run" : "";
}

// Asks a hunt's fault book what it would make of the saved results alone, unless a hunt has.
class Heaps {
 public:
  void add(const Case& c, const Result& result, bool failed) {
    if (!result.fault.empty()) return;
    if (failed ? ++failures_ > most_failures : ++others_ > most_others) return;
    const hunt::Paths* paths = paths_.note(c, result).paths;
    tried_[hunt::key_of(c)] = {true, paths};
    if (failed) book_.note_failure(c, result, traits_of(c), paths, false);
    if (result.outcome == Outcome::pass) book_.note_pass(traits_of(c), paths);
  }

  void number(std::vector<Failure>& failures) {
    book_.settle();
    std::map<std::string, std::string> guesses;
    for (const auto& each : book_.sorted())
      guesses[case_name(each.failure.c)] = case_name(each.smallest.c);
    std::map<std::string, std::size_t> numbers;
    for (Failure& failure : failures) {
      const Result& result = failure.result;
      const std::string looks =
          result.fault + guesses[result.name] + signature_of(result) + result.known_bug;
      failure.heap = numbers.try_emplace(looks, numbers.size()).first->second;
    }
  }

 private:
  // The book's time grows with the cube of these.
  static constexpr int most_failures = 200, most_others = 2000;

  int failures_ = 0, others_ = 0;
  hunt::Tried tried_;
  hunt::PathBook paths_;
  hunt::FaultBook book_{tried_, [this](const Case& c) { return tried_.contains(hunt::key_of(c)); },
                        [](const hunt::FaultBook::Failure&) {}};
};

bool is_waiting(const Failure& failure, bool new_ones) {
  return !failure.sorted && failure.why_unsorted.empty() && failure.is_new == new_ones;
}

}  // namespace

bool Fault::is_new() const { return std::ranges::any_of(members, &Failure::is_new); }

Sorting::Sorting(const SavedReport& report, const std::vector<SavedReport>& earlier) {
  const auto before = earlier_failures(earlier, report.header.key);
  Heaps heaps;
  std::multimap<std::tuple<bool, bool, std::int64_t>, Failure> in_order;
  report.for_each_result([&](Result&& result) {
    const bool failed = is_failure(result.outcome, report.header.run.strict);
    const auto c = case_of(result.name);
    if (c) result.name = case_name(*c);
    recognise(report.header.key, result);
    if (c) experiments_.take_from_run(result);
    if (c) heaps.add(*c, result, failed);
    if (!failed) return;
    result.sketch.reset();
    const auto then = before.find(result.name);
    const bool is_old = result.baseline.standing == Standing::known ||
                        (then != before.end() && then->second == signature_of(result));
    // Each experiment on a hang takes a whole timeout, and a known bug is the lesser news.
    const auto rank = std::tuple(result.outcome == Outcome::timeout, !result.known_bug.empty(),
                                 c ? hunt::elements(*c) : 0);
    in_order.emplace(rank, Failure{result, !is_old, 0, why_unsortable(result, c)});
  });
  for (auto& entry : in_order) failures_.push_back(std::move(entry.second));
  heaps.number(failures_);
}

bool Sorting::has_work(bool new_ones) const {
  return std::ranges::any_of(failures_, [&](const auto& f) { return is_waiting(f, new_ones); });
}

void Sorting::sort(bool new_ones, Deadline deadline,
                   const std::function<void(const Fault&)>& on_fault) {
  const auto take = [&](Failure& failure, bool is_leader) {
    os::throw_if_interrupted();
    const std::size_t before = faults_.size();
    sort_one(failure, is_leader);
    if (faults_.size() > before) on_fault(faults_.back());
  };
  std::set<std::size_t> heaps;
  for (const Fault& fault : faults_) {
    for (const Failure* member : fault.members) heaps.insert(member->heap);
  }
  std::vector<Failure*> leaders;
  for (Failure& failure : failures_) {
    if (is_waiting(failure, new_ones) && heaps.insert(failure.heap).second)
      leaders.push_back(&failure);
  }
  for (auto left = std::ssize(leaders); Failure * leader : leaders) {
    // Most take less than their share, so each may take two.
    const auto now = Clock::now();
    experiments_.set_deadline(std::min(deadline, now + 2 * (deadline - now) / left--));
    take(*leader, true);
  }
  experiments_.set_deadline(deadline);
  for (Failure& failure : failures_) {
    if (Clock::now() > deadline) break;
    if (is_waiting(failure, new_ones)) take(failure, false);
  }
}

Fault* Sorting::unfinished_fault_of(const Failure& failure) {
  const auto found = std::ranges::find_if(faults_, [&](const Fault& fault) {
    return fault.unfinished && fault.members.front() == &failure;
  });
  return found == faults_.end() ? nullptr : &*found;
}

void Sorting::sort_one(Failure& failure, bool may_leave_unfinished) {
  std::vector<Case> chain = {parse_case(failure.result.name)};
  const auto is_sorted = [&] { return fault_of_.contains(hunt::key_of(chain.back())); };
  const auto made_before = experiments_.count();
  Fault* fault = nullptr;
  try {
    while (!is_sorted() && experiments_.failure_of(chain.back()) != nullptr) {
      auto step = experiments_.step_down(chain.back());
      if (!step || std::ranges::count(chain, *step) > 0) break;
      chain.push_back(std::move(*step));
    }
    if (!is_sorted() && !experiments_.recurs(chain.back())) {
      failure.why_unsorted = "it does not fail that way here and now";
      return;
    }
    fault = is_sorted() ? fault_of_.at(hunt::key_of(chain.back())) : &fault_ending_at(chain.back());
  } catch (const NoExperiment&) {
    // A bundle of a case that could be smaller is worth more than none.
    if (may_leave_unfinished && experiments_.count() > made_before)
      faults_.push_back({{chain.back()}, *experiments_.failure_of(chain.back()), {&failure}, true});
    return;
  }
  for (const Case& c : chain) fault_of_[hunt::key_of(c)] = fault;
  failure.sorted = true;
  fault->members.push_back(&failure);
  if (Fault* begun = unfinished_fault_of(failure)) {
    begun->members.clear();
    begun->ends.clear();
    merge(*fault, *begun);
  }
}

Fault& Sorting::fault_ending_at(const Case& end) {
  std::vector<Fault*> same;
  for (Fault& other : faults_) {
    if (other.unfinished) continue;
    std::vector<Case> ends = other.ends;
    std::stable_partition(ends.begin(), ends.end(),
                          [&](const Case& c) { return c.kind == end.kind; });
    std::stable_partition(ends.begin(), ends.end(), [&](const Case& c) {
      return c.kind == end.kind && c.precision == end.precision;
    });
    ends.resize(std::min(ends.size(), most_comparisons));
    for (const Case& known : ends) {
      const auto kinship = experiments_.compare(known, end);
      if (kinship == Experiments::Kinship::unproven)
        unproven_.emplace(hunt::key_of(known), hunt::key_of(end));
      if (kinship != Experiments::Kinship::same) continue;
      same.push_back(&other);
      break;
    }
  }
  Fault& fault = faults_.emplace_back(Fault{{end}, *experiments_.failure_of(end)});
  for (Fault* other : same) merge(fault, *other);
  return fault;
}

void Sorting::merge(Fault& into, Fault& other) {
  into.ends.insert(into.ends.end(), other.ends.begin(), other.ends.end());
  std::ranges::sort(into.ends, {}, size_rank);
  into.smallest = *experiments_.failure_of(into.ends.front());
  into.members.insert(into.members.begin(), other.members.begin(), other.members.end());
  into.bundles.insert(into.bundles.end(), other.bundles.begin(), other.bundles.end());
  for (auto& entry : fault_of_) {
    if (entry.second == &other) entry.second = &into;
  }
  faults_.remove_if([gone = &other](const Fault& fault) { return &fault == gone; });
}

std::vector<const Failure*> Sorting::unsorted() const {
  std::set<const Failure*> begun;
  for (const Fault& fault : faults_) begun.insert(fault.members.front());
  std::vector<const Failure*> rest;
  for (const Failure& failure : failures_) {
    if (!failure.sorted && !begun.contains(&failure)) rest.push_back(&failure);
  }
  return rest;
}

bool Sorting::may_be_one(const Fault& a, const Fault& b) const {
  if (!a.smallest.known_bug.empty() && !b.smallest.known_bug.empty())
    return a.smallest.known_bug == b.smallest.known_bug;
  if ((a.unfinished || b.unfinished) && may_fail_alike(a.smallest, b.smallest)) return true;
  for (const Case& first : a.ends) {
    for (const Case& second : b.ends) {
      // One fault may show in two ways, and then begins at the same peculiar size.
      if (first.shape == second.shape && first.batch == second.batch &&
          (hunt::elements(first) > 16 ||
           (is_convolution(first.kind) && is_convolution(second.kind))))
        return true;
      const auto one = hunt::key_of(first), other = hunt::key_of(second);
      if (unproven_.contains({one, other}) || unproven_.contains({other, one})) return true;
    }
  }
  std::set<std::size_t> heaps;
  for (const Failure* member : a.members) heaps.insert(member->heap);
  return std::ranges::any_of(b.members, [&](const Failure* f) { return heaps.contains(f->heap); });
}

}  // namespace fftcheck::triage
