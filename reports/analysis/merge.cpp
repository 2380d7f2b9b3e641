#include "reports/analysis/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/os/files.hpp"
#include "core/text.hpp"
#include "reports/analysis/run_verdict.hpp"
#include "reports/baseline/baseline.hpp"
#include "reports/store/journal.hpp"
#include "reports/store/journal_file.hpp"

namespace fftcheck {
namespace {

namespace fs = std::filesystem;

struct Shard {
  fs::path input;
  SavedReport report;

  const RunInfo& run() const { return report.header.run; }
  std::string place() const { return in_quotes(input.string()); }
};

// The shards of one key, by their numbers.
struct ShardedTarget {
  TargetKey key;
  std::map<int, const Shard*> shards;
};

// Every pair is compared, since a library that one shard lacks may differ between two others.
void require_one_build(const ShardedTarget& target) {
  std::vector<const Shard*> distinct;
  for (const auto& [number, shard] : target.shards) {
    const Environment& environment = shard->report.header.environment;
    bool is_repeat = false;
    for (const Shard* other : distinct) {
      const Environment& earlier = other->report.header.environment;
      is_repeat |= code_under_test(earlier) == code_under_test(environment);
      const std::string difference = build_difference(earlier, environment, Machines::several);
      if (difference.empty()) continue;
      throw UsageError(fmt::format(
          "{} and {} tested different builds of {}: {}; run every shard on the same build",
          other->place(), shard->place(), label(target.key), one_line(difference)));
    }
    if (!is_repeat) distinct.push_back(shard);
  }
}

void require_same_run(const Shard& first, const Shard& other) {
  const RunInfo &a = first.run(), &b = other.run();
  std::string difference;
  if (a.shards != b.shards) {
    difference = fmt::format("it is one of {}, not of {}", count_of(b.shards, "shard"), a.shards);
  } else if (a.selection != b.selection || a.seed != b.seed) {
    difference = "its selection of cases differs";
  } else if (a.strict != b.strict || a.max_ulp != b.max_ulp) {
    difference = "its --strict or --max-ulp differs";
  } else if (first.report.header.environment.contains("checker") !=
             other.report.header.environment.contains("checker")) {
    difference = "its --sanitize differs";
  } else {
    return;
  }
  throw UsageError(fmt::format(
      "{} is foreign to the run of {}: {}; leave it out, or run it again with the same options",
      other.place(), first.place(), difference));
}

// Shards that were dealt out among identical cards make one run, unless both cards ran the same.
void join_identical_cards(std::vector<ShardedTarget>& targets) {
  std::stable_sort(targets.begin(), targets.end(),
                   [](const auto& a, const auto& b) { return a.key.instance < b.key.instance; });
  for (auto target = targets.begin(); target != targets.end(); ++target) {
    const auto complements = [&](const ShardedTarget& other) {
      TargetKey twin = other.key;
      twin.instance = target->key.instance;
      const auto shared = [&](const auto& shard) { return target->shards.contains(shard.first); };
      return twin == target->key && std::none_of(other.shards.begin(), other.shards.end(), shared);
    };
    for (auto other = target + 1; other != targets.end();) {
      if (complements(*other)) {
        target->shards.merge(other->shards);
        other = targets.erase(other);
      } else {
        ++other;
      }
    }
  }
}

std::vector<ShardedTarget> sort_into_targets(const std::vector<Shard>& shards) {
  std::vector<ShardedTarget> targets;
  for (const auto& shard : shards) {
    require_same_run(shards.front(), shard);
    const TargetKey& key = shard.report.header.key;
    auto target =
        std::find_if(targets.begin(), targets.end(), [&](auto& t) { return t.key == key; });
    if (target == targets.end()) target = targets.insert(target, {key, {}});
    const auto [earlier, added] = target->shards.emplace(shard.run().shard, &shard);
    if (added) continue;
    throw UsageError(fmt::format(
        "shard {}/{} of {} is repeated: it is in {} and in {}; leave one out", shard.run().shard,
        shard.run().shards, label(key), earlier->second->place(), shard.place()));
  }
  join_identical_cards(targets);
  for (const auto& target : targets) require_one_build(target);
  return targets;
}

std::string missing_shards(const ShardedTarget& target, const std::vector<ShardedTarget>& all) {
  constexpr std::size_t most_named = 12;
  const int total = target.shards.begin()->second->run().shards;
  std::vector<std::string> missing;
  for (int number = 1; number <= total && missing.size() < most_named; ++number) {
    if (target.shards.contains(number)) continue;
    missing.push_back(fmt::format("{}/{}", number, total));
    for (const auto& other : all) {
      if (other.key.backend != target.key.backend || !other.shards.contains(number)) continue;
      missing.back() +=
          fmt::format(" (it ran under another key: {}, {})", label(other.key), versions(other.key));
      break;
    }
  }
  if (missing.empty()) return "";
  const std::size_t count = total - target.shards.size();
  return fmt::format("{} with {} is missing {}: {}{}", label(target.key), versions(target.key),
                     count_of(count, "shard"), join(missing, ", "),
                     count > most_named ? ", ..." : "");
}

RunInfo merged_run(const ShardedTarget& target, const std::vector<ShardedTarget>& all) {
  RunInfo run = target.shards.begin()->second->run();
  run.shard = run.shards = 1;
  run.seconds = 0;
  run.selected = 0;
  run.ending = Ending::complete;
  run.gaps.clear();
  run.ids.clear();
  for (const auto& [number, shard] : target.shards) {
    ReportHeader header = shard->report.header;
    const RunInfo& part = header.run;
    run.started = std::min(run.started, part.started);
    run.seconds += part.seconds;
    run.selected = run.selected && part.selected ? std::optional(*run.selected + *part.selected)
                                                 : std::nullopt;
    run.ending = std::max(run.ending, part.ending);
    run.with_baseline |= part.with_baseline;
    if (run.baseline_setup.empty()) run.baseline_setup = part.baseline_setup;
    run.cpu_fallback |= part.cpu_fallback;
    run.named |= part.named;
    run.every_card &= part.every_card;
    run.ids.insert(run.ids.end(), part.ids.begin(), part.ids.end());
    // One shard may well hold no case that this target supports.
    header.run.named = false;
    for (const auto& gap : gaps_of(header)) {
      run.gaps.push_back(fmt::format("shard {}/{} is unfinished: {}", number, part.shards, gap));
    }
  }
  if (auto gap = missing_shards(target, all); !gap.empty()) run.gaps.push_back(std::move(gap));
  return run;
}

// What `run --baseline` would have found missing on the machine of each shard.
std::set<std::string> gaps_against(const Baseline& baseline, const std::vector<Shard>& shards) {
  std::map<int, std::pair<RunInfo, std::vector<TargetKey>>> by_number;
  for (const Shard& shard : shards) {
    baseline.refuse_if_own(shard.run(), shard.report.file);
    auto& [run, keys] = by_number[shard.run().shard];
    run = shard.run();
    keys.push_back(shard.report.header.key);
  }
  std::set<std::string> gaps;
  for (const auto& [number, part] : by_number)
    gaps.merge(baseline.shortfall(part.first, part.second).gaps);
  return gaps;
}

void copy_results(const Shard& shard, Journal& journal, int target) {
  std::optional<std::uint64_t> previous;
  shard.report.for_each_result([&](Result&& result) {
    if (previous == result.index || journal.is_finished(target, result.index)) {
      throw UsageError(fmt::format(
          "{} is foreign to the other shards: {} takes the place of a case that is already there; "
          "run every shard with the same fftcheck and options",
          shard.place(), in_quotes(result.name)));
    }
    previous = result.index;
    journal.finished(target, result);
  });
}

void require_empty(const fs::path& out) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(out, ignored)) {
    if (entry.path().filename().string().starts_with(".")) continue;
    throw UsageError(
        fmt::format("{} is not empty, and a run is never overwritten; choose another --out",
                    in_quotes(out.string())));
  }
}

}  // namespace

std::vector<SavedReport> merge_shards(const std::vector<fs::path>& inputs, const fs::path& out,
                                      const Baseline* baseline) {
  std::vector<Shard> shards;
  std::vector<TargetKey> keys;
  for (const auto& input : inputs) {
    for (auto& report : open_reports(input)) {
      keys.push_back(report.header.key);
      shards.push_back({input, std::move(report)});
    }
  }
  const auto targets = sort_into_targets(shards);
  if (baseline) baseline->require_match(keys);
  const auto missing = baseline ? gaps_against(*baseline, shards) : std::set<std::string>{};

  require_empty(out);
  os::make_folder(out);
  const os::FolderLock lock(out);
  require_empty(out);
  try {
    Journal journal(out, R"({"merged":true})", "");
    for (const auto& target : targets) {
      const auto& environment = target.shards.begin()->second->report.header.environment;
      const int number = journal.target(target.key, environment);
      for (const auto& shard : target.shards) copy_results(*shard.second, journal, number);
    }
    std::vector<SavedReport> reports;
    for (const auto& target : targets) {
      RunInfo run = merged_run(target, targets);
      run.with_baseline |= baseline != nullptr;
      if (baseline) run.baseline_setup = baseline->setup_for(target.key);
      for (const auto& gap : missing) {
        const auto tells = [&](const std::string& other) { return other.ends_with(gap); };
        if (std::none_of(run.gaps.begin(), run.gaps.end(), tells)) run.gaps.push_back(gap);
      }
      reports.push_back(
          journal.write_report(static_cast<int>(reports.size()), run, assessment_by(baseline)));
    }
    return reports;
  } catch (const UsageError&) {
    // A damaged shard shows before any report is written, so this frees the folder for another try.
    std::error_code ignored;
    fs::remove(out / journal_name, ignored);
    throw;
  }
}

}  // namespace fftcheck
