#include "reports/analysis/news.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "reports/analysis/phrases.hpp"

namespace fftcheck {
namespace {

constexpr std::size_t most_changes_named = 12, most_faults_named = 8;

void keep_first_lines(std::vector<std::string>& lines, std::size_t most) {
  if (lines.size() <= most + 1) return;
  const std::size_t rest = lines.size() - most;
  lines.resize(most);
  lines.push_back(fmt::format("and {} more", rest));
}

}  // namespace

std::string describe(const FactChange& change) {
  const auto shown = [](const std::string& value) {
    return value.empty() ? "(none)" : shortened(value, 160);
  };
  return fmt::format("{} {} -> {}{}", shortened(change.name, 80), shown(change.before),
                     shown(change.after), goes_back(change) ? " (an older version)" : "");
}

std::vector<std::string> describe_changes(const Environment& before, const Environment& after) {
  std::vector<std::string> lines;
  if (const auto build = other_build(before, after); !build.empty())
    lines.push_back(shortened(build, 300) + ", though the versions read the same");
  for (const FactChange& change : changed_setup(before, after)) lines.push_back(describe(change));
  keep_first_lines(lines, most_changes_named);
  return lines;
}

std::vector<std::string> describe_new_faults(const std::vector<ResultGroup>& groups) {
  std::vector<std::string> lines;
  for (const ResultGroup& group : groups) {
    if (group.topic != Topic::failure || group.names.empty()) continue;
    std::string name = shortened(group.names.front(), 200);
    if (const std::string& bug = group.examples.front().known_bug; !bug.empty())
      name += fmt::format(" (known bug {})", shortened(bug, 100));
    lines.push_back(
        group.count == 1
            ? fmt::format("{} in {}{}", group.symptom, name, group.flaky > 0 ? ", flaky" : "")
            : fmt::format("{} in {}, such as {}", group.symptom, describe(group), name));
  }
  return lines;
}

std::vector<TargetNews> news_of(const RunVerdict& verdict) {
  std::vector<TargetNews> all;
  for (const TargetVerdict& target : verdict.targets) {
    const RunInfo& run = target.header.run;
    if (!run.with_baseline) continue;
    TargetNews news{shortened(label(target.header.key), 300),
                    describe_changes(run.baseline_setup, setup_of(target.header))};
    // A hunt knows better which failures are one fault, and lists those itself.
    if (!run.hunt) news.faults = describe_new_faults(target.groups);
    keep_first_lines(news.faults, most_faults_named);
    const bool red =
        count_in(target.groups, Topic::failure) + count_in(target.groups, Topic::lost_coverage) > 0;
    if (news.changes.empty() && !red) continue;
    if (news.changes.empty()) {
      news.changes.emplace_back(
          run.baseline_setup.empty()
              ? "not known, since the baseline records no versions for this target; "
                "'fftcheck baseline' records them"
              : "no change in the driver, toolkit, library or variables that the baseline records");
    }
    all.push_back(std::move(news));
  }
  return all;
}

}  // namespace fftcheck
