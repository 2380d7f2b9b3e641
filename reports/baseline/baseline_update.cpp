#include "reports/baseline/baseline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "cases/suite/selection.hpp"
#include "reports/baseline/expectations.hpp"
#include "reports/baseline/setup.hpp"
#include "reports/catalogue/catalogue.hpp"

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

bool describes_one_failure(const KnownEntry& entry) {
  return is_failure(entry.outcome) && !is_glob(entry.pattern);
}

// What people wrote stays. A flaky entry's reason must go on saying that it is one.
void cite_known_bug(KnownEntry& entry, const Result& failure) {
  const KnownBug* bug = known_bugs().find(failure.known_bug);
  if (bug == nullptr || !(entry.reason.empty() || entry.reason == flaky_reason)) return;
  entry.reason += (entry.reason.empty() ? "" : "; ") + mention(*bug);
  if (entry.link.empty()) entry.link = bug->link;
}

// Words that came from the catalogue are nobody's work, and are no cause to keep an entry.
bool has_own_words(const KnownEntry& entry) {
  if (entry.reason.empty() && entry.link.empty()) return false;
  const auto& bugs = known_bugs().entries();
  return std::none_of(bugs.begin(), bugs.end(), [&](const KnownBug& bug) {
    return entry.link == bug.link && entry.reason == mention(bug);
  });
}

// The entries for single cases in one section, as a run confirms, tightens, raises or outdates
// them.
class KnownList {
 public:
  KnownList(KnownEntries& entries, BaselineUpdate& update) : entries_(entries), update_(update) {
    for (std::size_t i = 0; i < entries.size(); ++i) {
      KnownEntry& entry = entries[i];
      by_case_.emplace(entry.pattern, i);
      // The first release had only the reason to say so.
      if (!describes_one_failure(entry) || !says_flaky(entry.reason) || entry.flaky) continue;
      entry.flaky = true;
      ++update.tightened;
    }
  }

  // Returns whether one of the entries accepts it.
  bool observe(const Result& result) {
    bool accepted = false;
    for (auto [entry, end] = by_case_.equal_range(result.name); entry != end; ++entry) {
      const bool fits = accepts(entries_[entry->second], result);
      if (fits && tighten(entries_[entry->second], result)) ++update_.tightened;
      if (fits) cite_known_bug(entries_[entry->second], result);
      confirmed_[entry->second] |= fits;
      accepted |= fits;
    }
    return accepted;
  }

  void accept(const Result& failure) {
    ++update_.accepted;
    KnownEntry fresh = entry_for(failure);
    if (failure.baseline.standing == Standing::known) {
      const bool was_flaky = says_flaky(failure.baseline.reason);
      fresh.flaky |= was_flaky && !failure.steady;
      if (fresh.flaky || !was_flaky) fresh.reason = failure.baseline.reason;
      fresh.link = failure.baseline.link;
    }
    if (failure.flaky && fresh.reason.empty()) fresh.reason = flaky_reason;
    cite_known_bug(fresh, failure);
    for (auto [entry, end] = by_case_.equal_range(failure.name); entry != end; ++entry) {
      KnownEntry raised = entries_[entry->second];
      raised.max_l2 = fresh.max_l2;
      raised.max_linf = fresh.max_linf;
      raised.max_ulp = fresh.max_ulp;
      if (raised.findings != fresh.findings || !accepts(raised, failure)) continue;
      // The same fault has outgrown its ceiling.
      tighten(raised, failure);
      entries_[entry->second] = std::move(raised);
      confirmed_[entry->second] = true;
      return;
    }
    by_case_.emplace(failure.name, entries_.size());
    entries_.push_back(std::move(fresh));
  }

  // A stand-in is the smallest of its cases, and larger ones mostly have larger errors.
  void raise_stand_in(const Result& result) {
    if (!has_stand_in(result) || !result.metrics) return;
    for (auto [entry, end] = by_case_.equal_range(result.stand_in); entry != end; ++entry) {
      KnownEntry& known = entries_[entry->second];
      if (known.outcome == result.outcome && known.max_l2 && !(result.metrics->l2 <= *known.max_l2))
        known.max_l2 = entry_for(result).max_l2;
    }
  }

  // `dropped` counts them.
  void drop_outdated(std::uint64_t& dropped) {
    KnownEntries kept;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      const bool outdated = confirmed_.contains(i) && !confirmed_.at(i);
      if (outdated && !has_own_words(entries_[i])) {
        ++dropped;
        continue;
      }
      if (outdated) update_.stale.push_back(entries_[i].pattern);
      kept.push_back(std::move(entries_[i]));
    }
    entries_ = std::move(kept);
  }

 private:
  KnownEntries& entries_;
  BaselineUpdate& update_;
  std::unordered_multimap<std::string, std::size_t> by_case_;
  std::unordered_map<std::size_t, bool> confirmed_;  // for entries whose case was tested
};

// A pattern that covers a tested case would hide the night on which that case is lost.
void narrow_list(std::vector<std::string>& patterns, Outcome listed, const LineageResults& results,
                 BaselineUpdate& update) {
  const GlobSet index(patterns);
  std::vector<bool> outdated(patterns.size());
  results.for_each([&](Result&& result) {
    if (!is_judged(result.outcome) || result.outcome == listed) return;
    for (const auto i : index.matching(result.name)) outdated[i] = true;
  });
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    if (outdated[i] && is_glob(patterns[i])) update.narrowed.push_back(patterns[i]);
    if (!outdated[i]) kept.push_back(std::move(patterns[i]));
  }
  patterns = std::move(kept);
}

// Whether the run has every case of the one that the section's globs were generated from.
bool repeats_selection(const BaselineSection& section, const RunInfo& run) {
  const std::string shard = run.shards == 1 ? "" : fmt::format(" {}/{}", run.shard, run.shards);
  if (section.selection.empty()) return false;
  if (section.selection == run.selection + shard) return true;
  const auto was_builtin = [](const auto& name) {
    return is_builtin_suite(name, Edition::first_release);
  };
  if (run.suites.empty() || run.seed < 0 ||
      !std::all_of(run.suites.begin(), run.suites.end(), was_builtin))
    return false;
  return section.selection == Selection({.suites = run.suites,
                                         .filters = run.filters,
                                         .seed = run.seed,
                                         .edition = Edition::first_release})
                                  .fingerprint();
}

// The first release shortened the lists with globs such as "dst1/*" and "*/8192/*", which also
// cover cases that no run had.
bool looks_generated(const std::string& pattern) {
  const auto parts = split(pattern, '/');
  const auto is_plain = [](std::string_view part) { return part == "*" || !is_glob(part); };
  return is_glob(pattern) && parts.size() > 1 && std::all_of(parts.begin(), parts.end(), is_plain);
}

// Returns those that it dropped.
std::vector<std::string> drop_generated_globs(BaselineSection& section) {
  std::vector<std::string> dropped;
  if (section.selection.empty()) return dropped;
  section.selection.clear();
  for (auto& list : *section.not_judged) {
    std::copy_if(list.second.begin(), list.second.end(), std::back_inserter(dropped),
                 looks_generated);
    std::erase_if(list.second, looks_generated);
  }
  return dropped;
}

bool is_whole(const SavedReport* report) {
  const ReportHeader& header = report->header;
  return header.run.ending == Ending::complete && header.run.gaps.empty() &&
         !header.summary.contains(Outcome::not_run);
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

// Returns whether that takes the section back to an older version.
bool renew_setup(BaselineSection& section, const ReportHeader& header, BaselineUpdate& update) {
  const Environment earlier = std::exchange(section.setup, setup_of(header));
  for (const FactChange& change : changed_setup(earlier, section.setup)) {
    if (!goes_back(change)) continue;
    update.went_back.push_back(fmt::format("{} has gone back from {} {} to {}",
                                           lineage_name(section), change.name, change.before,
                                           change.after));
    return true;
  }
  return false;
}

void accept_lineage(std::vector<BaselineSection>& sections, const LineageResults& results,
                    BaselineUpdate& update) {
  const ReportHeader& header = results.reports.front()->header;
  BaselineSection& section = own_section(sections, header.key);
  if (!section.not_judged || section.cards)
    section.cards = std::max(section.cards.value_or(1), results.cards());
  // What a hunt happened to try says nothing of what other runs must judge.
  if (!section.not_judged && !header.run.hunt) section.not_judged.emplace();
  NotJudged none;
  NotJudged& not_judged = header.run.hunt ? none : *section.not_judged;
  not_judged.erase(Outcome::not_run);
  // Only a whole run of the same selection can name the cases that generated globs stood for.
  const bool same_selection = repeats_selection(section, header.run);
  if (same_selection && std::all_of(results.reports.begin(), results.reports.end(), is_whole)) {
    for (auto& glob : drop_generated_globs(section)) update.narrowed.push_back(std::move(glob));
  }
  for (auto& [outcome, patterns] : not_judged) narrow_list(patterns, outcome, results, update);
  for (const auto* report : results.reports) {
    if (!header.run.hunt) section.seen.add(*report);
  }

  // All that applies, but for the entries that `known` is about to change.
  std::vector<Expectations> expectations;
  for (const auto& other : sections) {
    if (!applies_to(other, header.key)) continue;
    BaselineSection copy = other;
    if (&other == &section) std::erase_if(copy.known, describes_one_failure);
    // The cases of another selection are named now, so that they outlast the globs.
    if (&other == &section && !same_selection && copy.not_judged) drop_generated_globs(copy);
    expectations.emplace_back(std::move(copy));
  }

  KnownList known(section.known, update);
  results.for_each([&](Result&& result) {
    // That a case did not run takes nothing from what is known of it, and adds nothing.
    if (result.outcome == Outcome::not_run) return;
    if (was_tested(result.outcome)) {
      if (!known.observe(result) && is_failure(result.outcome) && !has_stand_in(result) &&
          !is_accepted(expectations, result))
        known.accept(result);
      return;
    }
    if (header.run.hunt) return;
    const auto lists = [&](const Expectations& e) { return e.lists(result.outcome, result.name); };
    if (std::any_of(expectations.begin(), expectations.end(), lists)) return;
    if (is_accepted(expectations, result)) return;
    not_judged[result.outcome].push_back(std::move(result.name));
    ++update.not_judged;
  });
  if (header.run.hunt) results.for_each([&](Result&& result) { known.raise_stand_in(result); });
  known.drop_outdated(renew_setup(section, header, update) ? update.avoided : update.removed);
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
