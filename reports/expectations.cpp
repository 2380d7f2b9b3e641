#include "reports/expectations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/hash.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

std::string expected_instead(const KnownEntry& entry) {
  std::string text = fmt::format("the baseline accepts only {}", name_of(entry.outcome));
  for (const auto finding : entry.findings) text += fmt::format(", {}", name_of(finding));
  if (entry.max_l2) text += fmt::format(", L2 up to {:.3g}", *entry.max_l2);
  if (entry.max_linf) text += fmt::format(", Linf up to {:.3g}", *entry.max_linf);
  if (entry.max_ulp) text += fmt::format(", up to {:.3g} ULP", *entry.max_ulp);
  if (!entry.message.empty()) text += ", with the message " + in_quotes(entry.message);
  return text;
}

}  // namespace

Expectations::Expectations(BaselineSection section) : section_(std::move(section)) {
  index_entries();
}

Expectations::Expectations(const SavedReport& report,
                           const std::function<void(const Result&)>& observe)
    : key_(report.header.key) {
  section_ = {key_->backend, key_->model, key_->driver_family};
  report.for_each_result([&](Result&& result) {
    if (observe) observe(result);
    if (result.outcome == Outcome::pass) passed_.push_back(hash_text(result.name));
    if (!is_failure(result.outcome, true)) return;
    KnownEntry& entry = section_.known.emplace_back(entry_for(result));
    if (result.baseline.standing != Standing::known) return;
    entry.reason = std::move(result.baseline.reason);
    entry.link = std::move(result.baseline.link);
  });
  std::sort(passed_.begin(), passed_.end());
  index_entries();
}

void Expectations::index_entries() {
  for (std::size_t i = 0; i < section_.known.size(); ++i) {
    if (is_glob(section_.known[i].pattern)) {
      globs_.push_back(i);
    } else {
      exact_.emplace(section_.known[i].pattern, i);
    }
  }
}

std::vector<const KnownEntry*> Expectations::entries_for(const std::string& name) const {
  std::vector<const KnownEntry*> entries;
  for (auto [entry, end] = exact_.equal_range(name); entry != end; ++entry) {
    entries.push_back(&section_.known[entry->second]);
  }
  for (const auto i : globs_) {
    if (glob_match(section_.known[i].pattern, name)) entries.push_back(&section_.known[i]);
  }
  return entries;
}

bool Expectations::lists(Outcome not_judged, const std::string& name) const {
  if (!section_.not_judged || !section_.not_judged->contains(not_judged)) return false;
  const auto& patterns = section_.not_judged->at(not_judged);
  const auto usual = covering_patterns(name);
  return std::any_of(usual.begin(), usual.end(), [&](auto& p) { return patterns.contains(p); }) ||
         std::any_of(patterns.begin(), patterns.end(),
                     [&](auto& p) { return glob_match(p, name); });
}

bool Expectations::passed(const std::string& name) const {
  if (key_) return std::binary_search(passed_.begin(), passed_.end(), hash_text(name));
  if (!section_.not_judged || exact_.contains(name)) return false;
  return std::none_of(section_.not_judged->begin(), section_.not_judged->end(),
                      [&](const auto& list) { return lists(list.first, name); });
}

int nearness(const TargetKey& key, const TargetKey& candidate) {
  return (candidate == key ? 1 : 0) + (candidate.instance == key.instance ? 1 : 0);
}

BaselineMark assess_against(const std::vector<const Expectations*>& expectations,
                            const Result& result, bool strict) {
  if (result.outcome == Outcome::not_run) return {};
  const bool failure = is_failure(result.outcome, strict);
  const KnownEntry* other_failure = nullptr;
  for (const auto* expected : expectations) {
    for (const auto* entry : expected->entries_for(result.name)) {
      if (accepts(*entry, result)) {
        return failure ? BaselineMark{Standing::known, entry->reason, entry->link} : BaselineMark{};
      }
      if (!other_failure && is_failure(entry->outcome, strict)) other_failure = entry;
    }
  }
  if (result.outcome == Outcome::pass) {
    if (!other_failure) return {};
    return {Standing::fixed, other_failure->reason, other_failure->link};
  }
  if (!is_failure(result.outcome)) {
    for (const auto* expected : expectations) {
      if (!expected->lists(result.outcome, result.name)) continue;
      return {failure ? Standing::known : Standing::unremarkable};
    }
    for (const auto* expected : expectations) {
      if (!expected->passed(result.name)) continue;
      return {Standing::lost_coverage,
              expected->key() ? "it passed in the baseline" : "the baseline expects it to pass"};
    }
  }
  if (!failure) return {};
  return {Standing::new_failure, other_failure ? expected_instead(*other_failure) : ""};
}

}  // namespace fftcheck
