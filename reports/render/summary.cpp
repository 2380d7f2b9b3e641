#include "reports/render/formats.hpp"

#include <fmt/core.h>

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

}  // namespace

Document summary_document(const RunVerdict& verdict) {
  Document document;
  document.title(headline(verdict), tone_of(verdict.code));
  std::vector<TargetGroups> targets;
  for (const auto& target : verdict.targets) {
    add_target_counts(document, target.header);
    targets.push_back({&target.header, &target.groups});
  }
  if (!verdict.gaps.empty()) document.heading("The run proves too little", Tone::doubtful);
  for (const auto& gap : verdict.gaps) document.line(0, shortened(gap, 1000));
  add_topic(document, verdict.with_baseline() ? "New failures" : "Failures", Topic::failure,
            targets);
  add_topic(document, "Lost coverage: expected to be judged, and no longer checked",
            Topic::lost_coverage, targets);
  add_topic(document, "Fixed: the baseline expects these to fail, and they passed", Topic::fixed,
            targets);
  add_topic(document, "Known failures, which the baseline accepts", Topic::known, targets);
  add_topic(document, "Out of contract: input that the library does not promise to handle",
            Topic::out_of_contract, targets);
  add_topic(document, "Permitted, but worth knowing", Topic::noted, targets);
  add_topic(document, "Not run", Topic::not_run, targets);
  add_topic(document, "Not judged", Topic::declined, targets);
  return document;
}

TextSummary summarise(const std::vector<SavedReport>& reports, bool colour) {
  const RunVerdict verdict = judge_run(reports);
  return {verdict.code, render_text(summary_document(verdict), colour)};
}

}  // namespace fftcheck
