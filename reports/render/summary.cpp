#include "reports/render/formats.hpp"

#include <fmt/core.h>

#include <utility>

#include "reports/analysis/news.hpp"
#include "reports/render/known_bug_wording.hpp"
#include "reports/render/wording.hpp"

namespace fftcheck {
namespace {

void add_target_counts(Document& document, const ReportHeader& header) {
  std::string counts = outcome_counts(header);
  const RunInfo& run = header.run;
  if (run.shards > 1) counts += fmt::format("; shard {} of {}", run.shard, run.shards);
  if (run.ending == Ending::budget) counts += "; the budget was spent";
  document.line(0, shortened(label(header.key), 300) + ": " + counts);
  document.line(1, shortened(versions(header.key), 300));
}

void add_news(Document& document, const RunVerdict& verdict) {
  const std::vector<TargetNews> all = news_of(verdict);
  const auto add = [&](const std::string& heading, std::vector<std::string> TargetNews::*lines) {
    bool first = true;
    for (const TargetNews& news : all) {
      if ((news.*lines).empty()) continue;
      if (std::exchange(first, false)) document.heading(heading);
      document.line(0, news.label);
      for (const auto& line : news.*lines) document.line(1, line);
    }
  };
  add("Changed since the baseline's run", &TargetNews::changes);
  add("Distinct new faults, as far as their symptoms tell", &TargetNews::faults);
  if (!all.empty()) document.heading("Targets");
}

}  // namespace

Document summary_document(const RunVerdict& verdict) {
  Document document;
  document.title(headline(verdict), tone_of(verdict.code));
  add_news(document, verdict);
  std::vector<TargetGroups> targets;
  for (const auto& target : verdict.targets) {
    add_target_counts(document, target.header);
    if (target.header.run.hunt) document.line(1, shortened(describe_paths(target), 500));
    targets.push_back({&target.header, &target.groups, is_older_than_baseline(target.header)});
  }
  if (!verdict.gaps.empty()) document.heading("The run proves too little", Tone::doubtful);
  for (const auto& gap : verdict.gaps) document.line(0, shortened(gap, 1000));
  // A hunt meets each fault many times, and tries on purpose much that is not judged.
  const bool hunt = !verdict.targets.empty() && verdict.targets.front().header.run.hunt;
  if (hunt) add_hunt_faults(document, verdict);
  const auto add = [&](const std::string& heading, Topic topic, bool in_hunt) {
    if (in_hunt || !hunt) add_topic(document, heading, topic, targets);
  };
  add(verdict.with_baseline() ? "New failures" : "Failures", Topic::failure, false);
  add_known_bugs(document, verdict);
  add("Lost coverage: expected to be judged, and no longer checked", Topic::lost_coverage, true);
  add_fixed(document, "Fixed: the baseline expects these to fail, and they passed", targets);
  add("Known failures, which the baseline accepts", Topic::known, false);
  add("Out of contract: input that the library does not promise to handle", Topic::out_of_contract,
      false);
  add("Permitted, but worth knowing", Topic::noted, false);
  add("Not run", Topic::not_run, true);
  add("Not judged", Topic::declined, false);
  return document;
}

TextSummary summarise(const std::vector<SavedReport>& reports, bool colour) {
  const RunVerdict verdict = judge_run(reports);
  return {verdict.code, render_text(summary_document(verdict), colour)};
}

}  // namespace fftcheck
