#include "reports/analysis/history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>
#include <utility>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "reports/analysis/phrases.hpp"
#include "reports/analysis/run_verdict.hpp"
#include "reports/store/failure_cause.hpp"

namespace fftcheck {
namespace {

std::vector<FactChange> changed_versions(const ReportHeader& before, const ReportHeader& after) {
  auto changes = changed_facts(before, after);
  std::erase_if(changes, [](const FactChange& change) {
    const auto& name = change.name;
    return name != "device" && name != "driver" && name != "toolkit" && name != "library";
  });
  return changes;
}

ErrorLevel level_of(std::vector<double>& errors) {
  std::sort(errors.begin(), errors.end());
  return {errors[errors.size() / 2], errors[errors.size() * 9 / 10]};
}

// One case's episode, while it lasts.
class Failing {
 public:
  Failing(Episode begun, const Result& result)
      : episode(std::move(begun)), first_symptom_(episode.symptom), latest_(kind_of(result)) {}

  // One failure may give way to another with no good night between them.
  void fails_again(const Result& result, const RunInfo& run, std::size_t night) {
    episode.last_bad = night;
    if (std::exchange(latest_, kind_of(result)) == kind_of(result)) return;
    episode.symptom = fmt::format("{}, then from {} another failure, {}", first_symptom_,
                                  shortened(run.started, 40), symptom_of(result));
  }

  Episode episode;

 private:
  static std::string kind_of(const Result& result) { return symptom_of(result) + cause_of(result); }

  std::string first_symptom_, latest_;
};

class Chronicle {
 public:
  bool follows(const TargetKey& key) const {
    const TargetKey& own = timeline_.nights.front().header.key;
    return same_lineage(own, key) && own.instance == key.instance;
  }

  void add(const SavedReport& report) {
    auto& nights = timeline_.nights;
    Night night{report.header, {}, gaps_of(report.header)};
    if (!nights.empty()) night.changes = changed_versions(nights.back().header, report.header);
    std::map<Precision, std::vector<double>> errors;
    double log_ratios = 0;
    report.for_each_result([&](Result&& result) {
      if (is_judged(result.outcome)) note(result, report.header.run, nights.size());
      note_time(result, night.time, log_ratios);
      const double error = comparable_error(result);
      if (result.outcome != Outcome::pass || is_probe(result.name) || !std::isfinite(error)) return;
      if (const auto precision = from_name<Precision>(split(result.name, '/').at(1)))
        errors[*precision].push_back(error);
    });
    for (auto& [precision, all] : errors) night.errors[precision] = level_of(all);
    if (night.time.cases > 0)
      night.time.typical = std::exp(log_ratios / static_cast<double>(night.time.cases));
    nights.push_back(std::move(night));
  }

  Timeline finish() && {
    for (auto& entry : failing_) close(std::move(entry.second.episode));
    auto& episodes = timeline_.episodes;
    for (auto& entry : closed_) {
      std::sort(entry.second.names.begin(), entry.second.names.end(), [](auto& a, auto& b) {
        return a.size() != b.size() ? a.size() < b.size() : a < b;
      });
      Episode& episode = episodes.emplace_back(std::move(entry.second));
      episode.avoided =
          episode.fixed && goes_back(changed_versions(timeline_.nights[episode.last_bad].header,
                                                      timeline_.nights[*episode.fixed].header));
    }
    std::stable_sort(episodes.begin(), episodes.end(), [](const Episode& a, const Episode& b) {
      return std::pair(!a.fixed, a.first_bad) > std::pair(!b.fixed, b.first_bad);
    });
    return std::move(timeline_);
  }

 private:
  void note_time(const Result& result, TimeLevel& level, double& log_ratios) {
    const auto timing = timing_of(result);
    if (!timing) return;
    const Timing& first = first_timing_.try_emplace(hash_text(result.name), *timing).first->second;
    const auto change = compare_times(first, timing);
    if (!change) return;
    ++level.cases;
    log_ratios += std::log(change->ratio());
    if (change->pace() != Pace::slower) return;
    ++level.slower;
    if (change->ratio() <= level.highest) return;
    level.highest = change->ratio();
    level.most_slowed = result.name;
  }

  void note(const Result& result, const RunInfo& run, std::size_t night) {
    const std::uint64_t id = hash_text(result.name);
    const auto open = failing_.find(id);
    if (!is_failure(result.outcome, run.strict)) {
      last_good_[id] = night;
      if (open == failing_.end()) return;
      open->second.episode.fixed = night;
      close(std::move(open->second.episode));
      failing_.erase(open);
    } else if (open != failing_.end()) {
      open->second.fails_again(result, run, night);
    } else {
      Episode episode{std::nullopt, night, night, std::nullopt, symptom_of(result), {result.name}};
      if (last_good_.contains(id)) episode.last_good = last_good_[id];
      failing_.emplace(id, Failing(std::move(episode), result));
    }
  }

  // Joins one case's episode to those like it.
  void close(Episode&& one) {
    const auto [alike, first] = closed_.try_emplace(
        {one.last_good, one.first_bad, one.last_bad, one.fixed, one.symptom}, one);
    if (!first) alike->second.names.push_back(std::move(one.names.front()));
  }

  using MaybeNight = std::optional<std::size_t>;

  Timeline timeline_;
  std::unordered_map<std::uint64_t, std::size_t> last_good_;  // by the hash of a case's name
  std::unordered_map<std::uint64_t, Failing> failing_;
  std::unordered_map<std::uint64_t, Timing> first_timing_;
  std::map<std::tuple<MaybeNight, std::size_t, std::size_t, MaybeNight, std::string>, Episode>
      closed_;
};

}  // namespace

History history_of(std::vector<SavedReport> reports) {
  std::stable_sort(reports.begin(), reports.end(), [](const auto& a, const auto& b) {
    return a.header.run.started < b.header.run.started;
  });
  std::set<std::filesystem::path> seen;
  std::vector<Chronicle> chronicles;
  for (const SavedReport& report : reports) {
    if (!seen.insert(std::filesystem::weakly_canonical(report.file)).second) continue;
    const auto own = std::find_if(chronicles.begin(), chronicles.end(), [&](const Chronicle& each) {
      return each.follows(report.header.key);
    });
    (own == chronicles.end() ? chronicles.emplace_back() : *own).add(report);
  }
  History history;
  for (Chronicle& chronicle : chronicles)
    history.timelines.push_back(std::move(chronicle).finish());
  return history;
}

}  // namespace fftcheck
