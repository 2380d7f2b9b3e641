#include "reports/baseline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "reports/expectations.hpp"
#include "reports/report_file.hpp"

namespace fftcheck {
namespace {

bool holds_reports(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return true;
  return std::filesystem::is_regular_file(path, ignored) && open_report_file(path);
}

}  // namespace

struct Baseline::State {
  std::filesystem::path path;
  std::vector<Expectations> targets;

  // Every section of a file that applies; of a saved run, only the nearest target, so that one
  // card's faults do not excuse its twin's.
  std::vector<const Expectations*> applying_to(const TargetKey& key) const {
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
    for (const auto& report : open_reports(path)) state_->targets.emplace_back(report);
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
  std::vector<std::string> held;
  for (const auto& absent : absent_targets(keys)) held.push_back(absent.first);
  throw UsageError(fmt::format(
      "the baseline {} matches no target of this run: it holds {}, and the run has {}; make one "
      "for this machine with `fftcheck baseline DIR --out FILE`",
      in_quotes(state_->path.string()), held.empty() ? "none" : join(held, ", "),
      found.empty() ? "none" : join(found, ", ")));
}

std::map<std::string, Baseline::Absent> Baseline::absent_targets(
    const std::vector<TargetKey>& keys) const {
  std::map<std::string, Absent> absent;
  for (const auto& target : state_->targets) {
    const auto present = [&](const TargetKey& key) { return applies_to(target.section(), key); };
    if (std::any_of(keys.begin(), keys.end(), present)) continue;
    absent[lineage_name(target.section())] = {target.section().backend, target.section().model};
  }
  return absent;
}

std::set<std::string> Baseline::missing_cards(const std::vector<TargetKey>& keys) const {
  std::set<std::string> sentences;
  for (const auto& key : keys) {
    const std::size_t found = count_cards(key, keys), expected = state_->cards_expected(key);
    if (found >= expected) continue;
    sentences.insert(fmt::format(
        "{}: the baseline has {} such cards, and this run {}; if that is as it should be, lower "
        "\"cards\" in a baseline file",
        lineage_name(key), expected, found));
  }
  return sentences;
}

BaselineMark Baseline::assess(const TargetKey& key, const Result& result, bool strict) const {
  return assess_against(state_->applying_to(key), result, strict);
}

}  // namespace fftcheck
