#include "reports/baseline/baseline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "core/text.hpp"
#include "reports/baseline/expectations.hpp"

namespace fftcheck {
namespace {

bool holds_reports(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return true;
  return std::filesystem::is_regular_file(path, ignored) && open_report_file(path);
}

bool lies_within(std::filesystem::path file, const std::filesystem::path& place) {
  std::error_code ignored;
  for (file = std::filesystem::weakly_canonical(file, ignored); file.has_relative_path();
       file = file.parent_path()) {
    if (std::filesystem::equivalent(file, place, ignored)) return true;
  }
  return false;
}

}  // namespace

struct Baseline::State {
  std::filesystem::path path;
  std::deque<Expectations> targets;
  std::vector<SavedReport> reports;  // if it is a saved run

  std::mutex mutex;
  std::deque<std::pair<TargetKey, std::vector<const Expectations*>>> looked_up;

  const std::vector<const Expectations*>& applying_to(const TargetKey& key) {
    const std::lock_guard lock(mutex);
    for (const auto& [other, found] : looked_up) {
      if (other == key) return found;
    }
    return looked_up.emplace_back(key, look_up(key)).second;
  }

  // Every section of a file that applies; of a saved run, only the nearest target, so that one
  // card's faults do not excuse its twin's.
  std::vector<const Expectations*> look_up(const TargetKey& key) const {
    std::vector<const Expectations*> found;
    for (const auto& target : targets) {
      if (!target.key()) {
        if (applies_to(target.section(), key)) found.push_back(&target);
      } else if (same_lineage(*target.key(), key)) {
        if (found.empty() || nearness(key, *target.key()) > nearness(key, *found.front()->key()))
          found = {&target};
      }
    }
    return found;
  }

  std::size_t cards_expected(const TargetKey& key) const {
    std::size_t stated = 0;
    std::vector<TargetKey> saved;
    for (const auto& target : targets) {
      if (target.key()) saved.push_back(*target.key());
      if (applies_to(target.section(), key))
        stated = std::max(stated, target.section().cards.value_or(0));
    }
    return std::max(stated, count_cards(key, saved));
  }
};

Baseline::Baseline(const std::filesystem::path& path) : state_(std::make_unique<State>()) {
  state_->path = path;
  if (holds_reports(path)) {
    state_->reports = open_reports(path);
    for (const auto& report : state_->reports) state_->targets.emplace_back(report);
  } else {
    for (auto& section : read_baseline_file(path)) state_->targets.emplace_back(std::move(section));
  }
}

Baseline::~Baseline() = default;

void Baseline::require_match(const std::vector<TargetKey>& keys) const {
  std::set<std::string> found;
  for (const auto& key : keys) {
    if (!state_->applying_to(key).empty()) return;
    found.insert(lineage_name(key));
  }
  std::set<std::string> held;
  for (const auto& target : state_->targets) held.insert(lineage_name(target.section()));
  throw UsageError(fmt::format(
      "the baseline {} matches no target of this run: it holds {}, and the run has {}; make one "
      "for this machine with `fftcheck baseline DIR --out FILE`",
      in_quotes(state_->path.string()), held.empty() ? "none" : join(held, ", "),
      found.empty() ? "none" : join(found, ", ")));
}

void Baseline::refuse_if_own(const RunInfo& run, const std::filesystem::path& place) const {
  for (const SavedReport& report : state_->reports) {
    const RunInfo& saved = report.header.run;
    const bool shares_id = std::find_first_of(run.ids.begin(), run.ids.end(), saved.ids.begin(),
                                              saved.ids.end()) != run.ids.end();
    if (!shares_id && !lies_within(report.file, place)) continue;
    throw UsageError(
        fmt::format("the baseline {} holds the results of this very run, so every failure would "
                    "excuse itself; name an earlier run, or a baseline file",
                    in_quotes(state_->path.string())));
  }
}

Baseline::Shortfall Baseline::shortfall(const RunInfo& run,
                                        const std::vector<TargetKey>& keys) const {
  Shortfall shortfall;
  for (const auto& target : state_->targets) {
    const BaselineSection& section = target.section();
    const auto present = [&](const TargetKey& key) { return applies_to(section, key); };
    if (std::any_of(keys.begin(), keys.end(), present)) continue;
    // One baseline may serve several machines and jobs. But a default back end that has gone from a
    // card that is still here would otherwise stay unchecked for good.
    const auto same_card = [&](const TargetKey& key) { return key.model == section.model; };
    if (std::count(run.default_backends.begin(), run.default_backends.end(), section.backend) > 0 &&
        std::any_of(keys.begin(), keys.end(), same_card)) {
      shortfall.gaps.insert(
          lineage_name(section) +
          ": it is in the baseline, but no longer runs; mend it, or remove it from the baseline");
    } else {
      shortfall.notes.insert(lineage_name(section) +
                             ": it is in the baseline, but not in this run");
    }
  }
  for (const auto& key : keys) {
    const std::size_t found = count_cards(key, keys), expected = state_->cards_expected(key);
    if (!run.every_card || found >= expected) continue;
    shortfall.gaps.insert(fmt::format(
        "{}: the baseline has {} such cards, and this run {}; if that is as it should be, lower "
        "\"cards\" in a baseline file",
        lineage_name(key), expected, found));
  }
  return shortfall;
}

Environment Baseline::setup_for(const TargetKey& key) const {
  for (const Expectations* expected : state_->applying_to(key)) {
    // A section for several back ends has the versions of only one of them.
    const BaselineSection& section = expected->section();
    if (section.backend == key.backend && !section.setup.empty()) return section.setup;
  }
  return {};
}

std::vector<std::string> Baseline::named_failures(const TargetKey& key) const {
  std::vector<std::string> names;
  for (const Expectations* expected : state_->applying_to(key)) {
    for (const KnownEntry& entry : expected->section().known) {
      if (is_failure(entry.outcome) && !is_glob(entry.pattern) && !entry.repeats_fault)
        names.push_back(entry.pattern);
    }
  }
  return names;
}

bool Baseline::expects_hang(const TargetKey& key, const std::string& name) const {
  for (const Expectations* expected : state_->applying_to(key)) {
    for (const KnownEntry* entry : expected->entries_for(name)) {
      if (entry->outcome == Outcome::timeout) return true;
    }
  }
  return false;
}

BaselineMark Baseline::assess(const TargetKey& key, const Result& result, bool strict) const {
  return assess_against(state_->applying_to(key), result, strict);
}

Assess assessment_by(const Baseline* baseline) {
  return baseline != nullptr ? Assess(std::bind_front(&Baseline::assess, baseline)) : Assess();
}

}  // namespace fftcheck
