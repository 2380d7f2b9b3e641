#include "reports/analysis/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <unordered_map>
#include <utility>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "reports/analysis/run_verdict.hpp"
#include "reports/baseline/expectations.hpp"
#include "reports/store/failure_signature.hpp"

namespace fftcheck {
namespace {

// Which target of one run is compared with which of another.
// It points into the lists that it was made from.
struct Pairing {
  std::vector<std::pair<const SavedReport*, const SavedReport*>> pairs;  // old, new
  std::vector<const SavedReport*> only_before, only_after;
};

const SavedReport* nearest_of_lineage(const std::vector<SavedReport>& reports,
                                      const TargetKey& key) {
  const SavedReport* best = nullptr;
  for (const auto& report : reports) {
    if (!same_lineage(report.header.key, key)) continue;
    if (!best || nearness(key, report.header.key) > nearness(key, best->header.key)) best = &report;
  }
  return best;
}

// The only report with the same back end, or else the only one with the same model.
const SavedReport* only_relative(const std::vector<SavedReport>& reports, const TargetKey& key) {
  if (reports.size() == 1) return &reports.front();
  for (const auto field : {&TargetKey::backend, &TargetKey::model}) {
    const auto related = [&](const SavedReport& other) {
      return other.header.key.*field == key.*field;
    };
    if (std::count_if(reports.begin(), reports.end(), related) != 1) continue;
    return &*std::find_if(reports.begin(), reports.end(), related);
  }
  return nullptr;
}

std::string list_targets(const std::vector<SavedReport>& reports) {
  std::vector<std::string> names;
  names.reserve(reports.size());
  for (const auto& report : reports) names.push_back(lineage_name(report.header.key));
  return join(names, ", ");
}

// By back end, model and driver family; with `across`, by whatever the runs have in common. Throws
// UsageError if that gives no pair.
Pairing pair_targets(const std::vector<SavedReport>& before, const std::vector<SavedReport>& after,
                     bool across) {
  Pairing pairing;
  for (const auto& report : after) {
    const SavedReport* old = nearest_of_lineage(before, report.header.key);
    if (!old && across) old = only_relative(before, report.header.key);
    if (old) {
      pairing.pairs.emplace_back(old, &report);
    } else {
      pairing.only_after.push_back(&report);
    }
  }
  if (pairing.pairs.empty()) {
    throw UsageError(
        fmt::format("no target is in both runs: the old one has {}, and the new one {}; {}",
                    list_targets(before), list_targets(after),
                    across ? "name the two report files to compare"
                           : "add --across to compare different devices or back ends"));
  }
  for (const auto& report : before) {
    const auto paired = [&](const auto& pair) { return pair.first == &report; };
    if (std::any_of(pairing.pairs.begin(), pairing.pairs.end(), paired)) continue;
    pairing.only_before.push_back(&report);
  }
  return pairing;
}

// As much of an old result as a comparison needs.
struct OldResult {
  Outcome outcome;
  double error;
  std::uint64_t input, output;  // hashes of the hashes; 0 where there is none
  std::uint32_t route;          // 0 where there is none to compare
  std::optional<Timing> timing;
};

std::uint64_t fingerprint(const std::string& hash) { return hash.empty() ? 0 : hash_text(hash); }

Facts comparable_facts(const ReportHeader& header) {
  Facts facts;
  for (const auto& [section, values] : header.environment) {
    for (const auto& [name, value] : values) facts[fmt::format("{}.{}", section, name)] = value;
  }
  return facts;
}

std::optional<Change> change_of_standing(std::optional<Topic> topic) {
  if (topic == Topic::failure) return Change::new_failure;
  if (topic == Topic::lost_coverage) return Change::lost_coverage;
  if (topic == Topic::fixed) return Change::fixed;
  if (topic == Topic::known) return Change::still_failing;
  return std::nullopt;
}

class TargetComparison {
 public:
  TargetComparison(const SavedReport& before, const SavedReport& after)
      : diff_{before, after, changed_facts(before.header, after.header)},
        expected_(before, [this](const Result& result) { remember(result); }) {}

  TargetDiff finish(std::vector<std::string>& gaps) {
    const SavedReport& after = diff_.after;
    const auto source = [&](const std::function<void(Result &&)>& visit) {
      after.for_each_result([&](Result&& result) {
        result.baseline = assess_against({&expected_}, result, after.header.run.strict);
        visit(std::move(result));
      });
    };
    diff_.groups = judge_target(after.header, source, gaps, [&](const Result& result) {
                     compare(result);
                   }).groups;
    std::ranges::stable_sort(diff_.speed.changes, std::greater<>(),
                             [](const CaseTimeChange& entry) { return entry.time.ratio(); });
    return std::move(diff_);
  }

 private:
  // A case that stopped on its way has only the first of its paths, and those of two libraries have
  // nothing in common.
  std::uint32_t route_of(const Result& result) {
    const bool same_library = diff_.before.header.key.backend == diff_.after.header.key.backend;
    return same_library && result.metrics && !result.stage ? diff_.paths.add(result.paths) : 0;
  }

  void remember(const Result& result) {
    const OldResult old{result.outcome,
                        comparable_error(result),
                        fingerprint(result.input_hash),
                        fingerprint(result.output_hash),
                        route_of(result),
                        timing_of(result)};
    const bool first = old_.emplace(hash_text(result.name), old).second;
    if (first && is_judged(result.outcome)) ++diff_.only_before;
    if (first && is_symptom(result)) old_failures_[hash_text(result.name)] = signature_of(result);
  }

  std::optional<Change> compare_outputs(const OldResult& old, const Result& result, double error) {
    const auto output = fingerprint(result.output_hash);
    if (!result.metrics) return std::nullopt;
    if (old.input != fingerprint(result.input_hash)) {
      if (old.input != 0) ++diff_.other_input;
      return std::nullopt;
    }
    if (old.outcome == Outcome::pass && result.outcome == Outcome::pass) ++diff_.accuracy_compared;
    // The same bits cannot have drifted, whatever another reference makes of them.
    if (output != 0 && output == old.output) return std::nullopt;
    const bool changed = output != 0 && old.output != 0;
    diff_.changed_bits += changed ? 1 : 0;
    if (old.outcome == Outcome::pass && result.outcome == Outcome::pass) {
      const Drift drift = drift_between(result.name, old.error, error);
      if (drift != Drift::none) return drift == Drift::worse ? Change::drift : Change::improved;
    }
    return changed ? std::optional(Change::changed_bits) : std::nullopt;
  }

  void compare_speed(const OldResult& old, const Result& result, std::uint32_t route) {
    if (old.outcome != Outcome::pass || result.outcome != Outcome::pass) return;
    SpeedDiff& speed = diff_.speed;
    const auto timing = timing_of(result);
    const auto time = compare_times(old.timing, timing);
    ++(time ? speed.compared : speed.untimed);
    if (!time || !timing || !old.timing) return;
    if (!timing->noise_is_measured || !old.timing->noise_is_measured) ++speed.noise_assumed;
    if (time->pace() != Pace::same) {
      speed.changes.push_back({result.name, *time, old.route, route});
    } else if (time->threshold >= notable_slowdown) {
      ++speed.rough;
    }
  }

  void compare(const Result& result) {
    if (result.outcome == Outcome::not_run) return;
    const double error = comparable_error(result);
    auto change = change_of_standing(topic_of(result, diff_.after.header.run.strict));
    const auto found = old_.find(hash_text(result.name));
    const OldResult* old = found == old_.end() ? nullptr : &found->second;
    if (old && is_judged(old->outcome)) {
      ++diff_.compared;
      diff_.passing += result.outcome == Outcome::pass ? 1 : 0;
      diff_.only_before -= diff_.only_before > 0 ? 1 : 0;
      const auto of_output = compare_outputs(*old, result, error);
      if (!change) change = of_output;
      const auto route = route_of(result);
      if (old->route != 0 && route != 0 && route != old->route)
        diff_.changed_paths.push_back({result.name, old->route, route});
      compare_speed(*old, result, route);
    } else if (is_judged(result.outcome)) {
      ++diff_.only_after;
    }
    if (!change) return;
    diff_.changes.push_back({result.name, *change, old ? std::optional(old->outcome) : std::nullopt,
                             result.outcome,
                             old ? old->error : std::numeric_limits<double>::quiet_NaN(), error});
    const auto then = old_failures_.find(hash_text(result.name));
    if (change != Change::still_failing || then == old_failures_.end()) return;
    if (std::string now = signature_of(result); now != then->second) {
      diff_.changes.back().failure_before = then->second;
      diff_.changes.back().failure_after = std::move(now);
    }
  }

  // The others are in use while the last is being made.
  TargetDiff diff_;
  std::unordered_map<std::uint64_t, OldResult> old_;
  std::unordered_map<std::uint64_t, std::string> old_failures_;
  Expectations expected_;
};

void note_unpaired(const Pairing& pairing, RunDiff& diff) {
  for (const auto* report : pairing.only_before) {
    diff.gaps.push_back(label(report->header.key) + " is in the old run, and missing from the new");
  }
  for (const auto* report : pairing.only_after) {
    std::uint64_t failures = 0;
    for (const auto& [outcome, count] : report->header.summary) {
      failures += is_failure(outcome, report->header.run.strict) ? count : 0;
    }
    (failures > 0 ? diff.gaps : diff.notes)
        .push_back(fmt::format("{} is only in the new run, where it has {}",
                               label(report->header.key), count_of(failures, "failure")));
  }
}

void note_untimed(RunDiff& diff) {
  bool any_timed = false;
  for (const TargetDiff& target : diff.targets) any_timed |= target.speed.compared > 0;
  for (const TargetDiff& target : diff.targets) {
    // A target on which nothing passes has no speed to lose.
    if (target.speed.compared > 0 || (any_timed && target.speed.untimed == 0)) continue;
    diff.gaps.push_back(label(target.after.header.key) +
                        ": --fail-on-slowdown has no times to compare; make both runs with --time");
  }
}

}  // namespace

std::vector<FactChange> changed_facts(const ReportHeader& before, const ReportHeader& after) {
  std::vector<FactChange> changes;
  const auto add = [&](const std::string& name, const std::string& a, const std::string& b) {
    if (a != b) changes.push_back({name, a, b});
  };
  const TargetKey &a = before.key, &b = after.key;
  add("backend", a.backend, b.backend);
  add("device", a.device, b.device);
  add("instance", std::to_string(a.instance), std::to_string(b.instance));
  add("driver_family", a.driver_family, b.driver_family);
  add("driver", a.driver, b.driver);
  add("toolkit", a.toolkit, b.toolkit);
  add("library", a.library, b.library);
  const auto limit = [](const RunInfo& run) {
    return run.max_ulp ? fmt::format("{}", *run.max_ulp) : "";
  };
  add("--strict", before.run.strict ? "on" : "off", after.run.strict ? "on" : "off");
  add("--max-ulp", limit(before.run), limit(after.run));
  Facts old_facts = comparable_facts(before), new_facts = comparable_facts(after);
  for (const auto& fact : new_facts) old_facts.try_emplace(fact.first);
  for (const auto& [name, value] : old_facts) add(name, value, new_facts[name]);
  return changes;
}

std::uint64_t SpeedDiff::count(Pace pace) const {
  return std::ranges::count(changes, pace,
                            [](const CaseTimeChange& entry) { return entry.time.pace(); });
}

std::uint64_t TargetDiff::count(Change change) const {
  return std::ranges::count(changes, change, &CaseChange::change);
}

std::uint64_t TargetDiff::failing_in_new_way() const {
  return std::ranges::count_if(changes, &CaseChange::fails_in_new_way);
}

bool TargetDiff::goes_back() const {
  return same_lineage(before.header.key, after.header.key) && fftcheck::goes_back(environment);
}

std::uint64_t RunDiff::count(Change change) const {
  std::uint64_t sum = 0;
  for (const auto& target : targets) sum += target.count(change);
  return sum;
}

std::uint64_t RunDiff::count(Pace pace) const {
  std::uint64_t sum = 0;
  for (const auto& target : targets) sum += target.speed.count(pace);
  return sum;
}

RunDiff diff_runs(const std::vector<SavedReport>& before, const std::vector<SavedReport>& after,
                  const DiffOptions& options) {
  const Pairing pairing = pair_targets(before, after, options.across);
  RunDiff diff;
  std::uint64_t compared = 0;
  for (const auto& [old_report, new_report] : pairing.pairs) {
    const auto& target =
        diff.targets.emplace_back(TargetComparison(*old_report, *new_report).finish(diff.gaps));
    compared += target.compared;
    // A target that judges nothing in either run has lost nothing.
    if (target.compared > 0 || target.only_before + target.only_after == 0) continue;
    diff.gaps.push_back(label(new_report->header.key) + ": the runs have no judged case in common");
  }
  if (compared == 0 && diff.gaps.empty()) diff.gaps.emplace_back("neither run judged a case");
  note_unpaired(pairing, diff);
  if (options.fail_on_slowdown) note_untimed(diff);
  const auto regressions = diff.count(Change::new_failure) + diff.count(Change::lost_coverage) +
                           (options.fail_on_drift ? diff.count(Change::drift) : 0) +
                           (options.fail_on_slowdown ? diff.count(Pace::slower) : 0);
  if (regressions > 0 && compared > 0) {
    diff.code = ExitCode::failure;
  } else if (!diff.gaps.empty()) {
    diff.code = ExitCode::inconclusive;
  }
  return diff;
}

}  // namespace fftcheck
