#include "reports/baseline_update.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "reports/expectations.hpp"

namespace fftcheck {
namespace {

// The results of one lineage, which identical cards share.
struct LineageResults {
  std::vector<const SavedReport*> reports;

  void for_each(const std::function<void(Result&&)>& visit) const {
    for (const auto* report : reports) report->for_each_result(visit);
  }

  std::size_t cards() const {
    std::vector<TargetKey> keys;
    keys.reserve(reports.size());
    for (const auto* report : reports) keys.push_back(report->header.key);
    return count_cards(keys.front(), keys);
  }
};

bool was_tested(Outcome outcome) { return outcome == Outcome::pass || is_failure(outcome); }

bool is_accepted(const std::vector<Expectations>& expectations, const Result& result) {
  return std::any_of(expectations.begin(), expectations.end(), [&](const Expectations& expected) {
    const auto entries = expected.entries_for(result.name);
    return std::any_of(entries.begin(), entries.end(),
                       [&](auto* e) { return accepts(*e, result); });
  });
}

// The entries for single cases in one section, as a run confirms, raises or outdates them.
class KnownList {
 public:
  explicit KnownList(std::vector<KnownEntry>& entries) : entries_(entries) {
    for (std::size_t i = 0; i < entries.size(); ++i) by_case_.emplace(entries[i].pattern, i);
  }

  // Returns whether one of the entries accepts it.
  bool observe(const Result& result) {
    bool accepted = false;
    for (auto [entry, end] = by_case_.equal_range(result.name); entry != end; ++entry) {
      const bool fits = accepts(entries_[entry->second], result);
      confirmed_[entry->second] |= fits;
      accepted |= fits;
    }
    return accepted;
  }

  void accept(const Result& failure) {
    KnownEntry fresh = entry_for(failure);
    if (failure.baseline.standing == Standing::known) {
      fresh.reason = failure.baseline.reason;
      fresh.link = failure.baseline.link;
    }
    // With a reason, it outlasts the nights on which it passes.
    if (failure.flaky && fresh.reason.empty()) fresh.reason = "flaky";
    for (auto [entry, end] = by_case_.equal_range(failure.name); entry != end; ++entry) {
      KnownEntry& old = entries_[entry->second];
      if (old.outcome != fresh.outcome || old.findings != fresh.findings || !old.message.empty())
        continue;
      // The same fault has outgrown its ceiling.
      if (!old.reason.empty()) fresh.reason = old.reason;
      if (!old.link.empty()) fresh.link = old.link;
      old = std::move(fresh);
      confirmed_[entry->second] = true;
      return;
    }
    by_case_.emplace(failure.name, entries_.size());
    entries_.push_back(std::move(fresh));
  }

  void drop_outdated(BaselineUpdate& update) {
    std::vector<KnownEntry> kept;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      const bool outdated = confirmed_.contains(i) && !confirmed_.at(i);
      if (outdated && entries_[i].reason.empty() && entries_[i].link.empty()) {
        ++update.removed;
        continue;
      }
      if (outdated) update.stale.push_back(entries_[i].pattern);
      kept.push_back(std::move(entries_[i]));
    }
    entries_ = std::move(kept);
  }

 private:
  std::vector<KnownEntry>& entries_;
  std::unordered_multimap<std::string, std::size_t> by_case_;
  std::unordered_map<std::size_t, bool> confirmed_;  // for entries whose case was tested
};

// A pattern that covers a tested case would hide the night on which that case is lost.
void narrow_not_judged(BaselineSection& section, const LineageResults& results,
                       BaselineUpdate& update) {
  for (auto& list : *section.not_judged) {
    std::set<std::string>& patterns = list.second;
    std::vector<std::string> globs;
    std::copy_if(patterns.begin(), patterns.end(), std::back_inserter(globs), is_glob);
    results.for_each([&](Result&& result) {
      if (!was_tested(result.outcome)) return;
      patterns.erase(result.name);
      std::erase_if(globs, [&](const std::string& glob) {
        if (!glob_match(glob, result.name)) return false;
        update.narrowed.push_back(glob);
        patterns.erase(glob);
        return true;
      });
    });
  }
}

// For each name the widest glob that covers other names too, and no case with another outcome.
std::set<std::string> compact_patterns(const std::vector<std::string>& names, Outcome outcome,
                                       const LineageResults& results) {
  std::unordered_map<std::string, std::uint64_t> covered;
  for (const auto& name : names) {
    for (auto& pattern : covering_patterns(name)) ++covered[std::move(pattern)];
  }
  std::erase_if(covered,
                [](const auto& entry) { return entry.second < 3 || !is_glob(entry.first); });
  results.for_each([&](Result&& result) {
    if (result.outcome == outcome || covered.empty()) return;
    for (const auto& pattern : covering_patterns(result.name)) covered.erase(pattern);
  });
  std::set<std::string> patterns;
  for (const auto& name : names) {
    std::pair<std::uint64_t, std::string> best{0, name};
    // Of two that cover as many the later one wins, since it claims less.
    for (auto& pattern : covering_patterns(name)) {
      const auto found = covered.find(pattern);
      if (found != covered.end() && found->second >= best.first) best = {found->second, pattern};
    }
    patterns.insert(std::move(best.second));
  }
  return patterns;
}

BaselineSection& own_section(std::vector<BaselineSection>& sections, const TargetKey& key) {
  for (auto& section : sections) {
    if (section.backend == key.backend && section.model == key.model &&
        section.driver_family == key.driver_family) {
      return section;
    }
  }
  return sections.emplace_back(BaselineSection{key.backend, key.model, key.driver_family});
}

void accept_lineage(std::vector<BaselineSection>& sections, const LineageResults& results,
                    BaselineUpdate& update) {
  const ReportHeader& header = results.reports.front()->header;
  BaselineSection& section = own_section(sections, header.key);
  const RunInfo& run = header.run;
  const std::string selection = run.shards == 1
                                    ? run.selection
                                    : fmt::format("{} {}/{}", run.selection, run.shard, run.shards);
  const bool first_run = !section.not_judged;
  if (first_run) {
    section.not_judged.emplace();
    section.selection = selection;
  }
  if (first_run || section.cards)
    section.cards = std::max(section.cards.value_or(1), results.cards());
  // The section now speaks for more cases than any one selection holds.
  if (section.selection != selection) section.selection.clear();
  narrow_not_judged(section, results, update);
  std::vector<Expectations> expectations;
  for (const auto& other : sections) {
    if (applies_to(other, header.key)) expectations.emplace_back(other);
  }

  KnownList known(section.known);
  std::map<Outcome, std::vector<std::string>> unlisted;
  results.for_each([&](Result&& result) {
    if (was_tested(result.outcome)) {
      if (known.observe(result) || !is_failure(result.outcome) || is_accepted(expectations, result))
        return;
      known.accept(result);
      ++update.accepted;
      return;
    }
    // That a case did not run this time takes nothing from what is known of it.
    if (result.outcome == Outcome::not_run && !first_run) return;
    const auto lists = [&](const Expectations& e) { return e.lists(result.outcome, result.name); };
    if (std::any_of(expectations.begin(), expectations.end(), lists)) return;
    if (is_accepted(expectations, result)) return;
    unlisted[result.outcome].push_back(std::move(result.name));
    ++update.not_judged;
  });
  known.drop_outdated(update);

  // A glob from another selection might cover cases that passed, and that this run lacks.
  const bool whole = first_run || (!section.selection.empty() && run.ending == Ending::complete);
  for (const auto& [outcome, names] : unlisted) {
    auto& patterns = (*section.not_judged)[outcome];
    if (whole) {
      patterns.merge(compact_patterns(names, outcome, results));
    } else {
      patterns.insert(names.begin(), names.end());
    }
  }
}

}  // namespace

BaselineUpdate accept_run(std::vector<BaselineSection>& sections,
                          const std::vector<SavedReport>& reports) {
  std::map<std::string, LineageResults> lineages;
  for (const auto& report : reports)
    lineages[lineage_name(report.header.key)].reports.push_back(&report);
  BaselineUpdate update;
  for (const auto& lineage : lineages) accept_lineage(sections, lineage.second, update);
  return update;
}

}  // namespace fftcheck
