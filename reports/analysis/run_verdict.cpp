#include "reports/analysis/run_verdict.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "reports/analysis/phrases.hpp"
#include "reports/baseline/setup.hpp"

namespace fftcheck {
namespace {

std::uint64_t judged_in(const ReportHeader& header) {
  std::uint64_t judged = 0;
  for (const auto& [outcome, count] : header.summary) judged += is_judged(outcome) ? count : 0;
  return judged;
}

bool is_past_budget(const ReportHeader& header, const Result& result) {
  return header.run.ending == Ending::budget && result.message == past_budget_message;
}

}  // namespace

TargetVerdict judge_target(const ReportHeader& header, const ResultSource& results,
                           std::vector<std::string>& gaps,
                           const std::function<void(const Result&)>& observe) {
  Grouper grouper;
  Catch caught;
  std::uint64_t unexcused = 0;
  results([&](Result&& result) {
    if (observe) observe(result);
    if (header.run.hunt) caught.add(result, header.run.strict);
    grouper.count(result, topic_of(result, header.run.strict));
    if (result.outcome == Outcome::not_run && !is_past_budget(header, result)) ++unexcused;
  });
  if (grouper.settle()) {
    results([&](Result&& result) {
      if (const auto topic = topic_of(result, header.run.strict)) grouper.collect(result, *topic);
    });
  }
  auto own = gaps_of(header);
  if (unexcused > 0 && own.empty()) {
    own.push_back(
        fmt::format("{}: {} did not run", label(header.key), count_of(unexcused, "case")));
  }
  for (const auto& gap : own) {
    if (std::find(gaps.begin(), gaps.end(), gap) == gaps.end()) gaps.push_back(gap);
  }
  return {header, judged_in(header), grouper.groups(), std::move(caught)};
}

std::uint64_t RunVerdict::judged() const {
  std::uint64_t sum = 0;
  for (const auto& target : targets) sum += target.judged;
  return sum;
}

std::uint64_t RunVerdict::count(Outcome outcome) const {
  std::uint64_t sum = 0;
  for (const auto& target : targets) {
    if (target.header.summary.contains(outcome)) sum += target.header.summary.at(outcome);
  }
  return sum;
}

std::uint64_t RunVerdict::count(Topic topic) const {
  std::uint64_t sum = 0;
  for (const auto& target : targets) sum += count_in(target.groups, topic);
  return sum;
}

bool RunVerdict::with_baseline() const {
  return std::any_of(targets.begin(), targets.end(),
                     [](const auto& target) { return target.header.run.with_baseline; });
}

std::vector<std::string> gaps_of(const ReportHeader& header) {
  const RunInfo& run = header.run;
  std::uint64_t listed = 0;
  for (const auto& entry : header.summary) listed += entry.second;
  std::string gap;
  if (run.ending == Ending::interrupted) {
    gap = "the run was interrupted; --resume goes on with it";
  } else if (run.ending == Ending::device_lost) {
    gap = "the device stopped working and did not come back; --resume goes on once it does";
  } else if (run.ending == Ending::build_changed) {
    gap = "its library or driver was replaced during the run; start a run in a new --out";
  } else if (run.ending == Ending::complete && listed < run.selected.value_or(0)) {
    gap = fmt::format("{} of the {} selected cases have a result", listed, *run.selected);
  } else if (run.named && judged_in(header) == 0) {
    gap = "it was asked for, and judged no case";
  }
  std::vector<std::string> gaps = run.gaps;
  if (!gap.empty()) gaps.push_back(fmt::format("{}: {}", label(header.key), gap));
  return gaps;
}

RunVerdict judge_run(const std::vector<SavedReport>& reports) {
  RunVerdict verdict;
  for (const auto& report : reports) {
    const auto results = [&](const auto& visit) { report.for_each_result(visit); };
    verdict.targets.push_back(judge_target(report.header, results, verdict.gaps));
  }
  if (verdict.judged() == 0 && verdict.gaps.empty())
    verdict.gaps.emplace_back("no case was judged");
  if (verdict.count(Topic::failure) + verdict.count(Topic::lost_coverage) > 0) {
    verdict.code = ExitCode::failure;
  } else if (!verdict.gaps.empty()) {
    verdict.code = ExitCode::inconclusive;
  }
  return verdict;
}

std::string_view verdict_word(ExitCode code) {
  return code == ExitCode::ok ? "PASS" : code == ExitCode::failure ? "FAIL" : "INCONCLUSIVE";
}

std::string headline(const RunVerdict& verdict) {
  std::uint64_t avoided = 0;
  for (const auto& target : verdict.targets)
    avoided += is_older_than_baseline(target.header) ? count_in(target.groups, Topic::fixed) : 0;
  const std::string counts = list_counts({
      {verdict.count(Topic::failure), verdict.with_baseline() ? "new failure" : "failure", ""},
      {verdict.count(Topic::lost_coverage), "case", "no longer checked"},
      {verdict.count(Outcome::pass), "", "passed"},
      {verdict.count(Topic::known), "known failure", ""},
      {verdict.count(Topic::fixed) - avoided, "", "fixed"},
      {avoided, "", avoided_words},
      {verdict.count(Topic::out_of_contract), "", "out of contract"},
      {verdict.count(Outcome::unsupported), "", "unsupported"},
      {verdict.count(Outcome::too_large), "", "too large"},
      {verdict.count(Outcome::not_run), "", "not run"},
  });
  const auto& targets = verdict.targets;
  const bool fallback = std::any_of(targets.begin(), targets.end(), [](const auto& target) {
    return target.header.run.cpu_fallback;
  });
  return fmt::format("{}: {}, on {}{}", verdict_word(verdict.code),
                     counts.empty() ? "no results" : counts, count_of(targets.size(), "target"),
                     fallback ? " (no GPU was found, so CPU runtimes stood in)" : "");
}

}  // namespace fftcheck
