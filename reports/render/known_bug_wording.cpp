#include "reports/render/known_bug_wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"

namespace fftcheck {
namespace {

constexpr const char* unreproduced_words = "reported by others, and not reproduced with fftcheck";
constexpr const char* unlisted_words =
    "this catalogue does not have it; set FFTCHECK_KNOWN_BUGS as it was for the run";

std::vector<std::string> advice_on(const KnownBug& bug) {
  std::vector<std::string> lines;
  if (!bug.reproduced) lines.emplace_back(unreproduced_words);
  if (!bug.fixed_in.empty()) lines.push_back("fixed in " + bug.fixed_in);
  if (!bug.workaround.empty()) lines.push_back("workaround: " + bug.workaround);
  return lines;
}

}  // namespace

std::vector<Span> prose_spans(std::string_view text) {
  const auto parts = split(text, '`');
  if (parts.size() % 2 == 0) return {{std::string(text)}};
  std::vector<Span> spans;
  for (std::size_t i = 0; i < parts.size(); ++i)
    spans.push_back({std::string(parts[i]), i % 2 == 0 ? Span::Style::words : Span::Style::code});
  return spans;
}

std::vector<std::string> known_bug_lines(const std::string& id) {
  const KnownBug* bug = known_bugs().find(id);
  if (bug == nullptr) return {"known bug " + one_line(id)};
  std::vector<std::string> lines = advice_on(*bug);
  lines.insert(lines.begin(), mention(*bug));
  if (!bug->link.empty()) lines.push_back(bug->link);
  return lines;
}

void add_known_bug(Document& document, std::size_t depth, const KnownBug& bug,
                   const std::string& remark) {
  std::vector<Span> head = {code_span(bug.id), {fmt::format(" ({}){}: ", bug.subject, remark)}};
  for (Span& span : prose_spans(bug.title)) head.push_back(std::move(span));
  document.item(depth, std::move(head));
  for (const std::string& line : advice_on(bug)) document.item(depth + 1, prose_spans(line));
  if (!bug.link.empty()) document.item(depth + 1, {{bug.link, Span::Style::link}});
}

void add_known_bug_details(Document& document, std::size_t depth, const KnownBug& bug) {
  if (!bug.description.empty()) document.item(depth, prose_spans(bug.description));
  for (const BugExample& example : bug.examples) {
    auto spans = prose_spans(example.needs.empty() ? "case: " : "case, " + example.needs + ": ");
    spans.push_back(code_span(example.name));
    document.item(depth, std::move(spans));
  }
  for (const Standalone& standalone : bug.standalone) {
    std::vector<Span> spans = {{"standalone: "}, code_span(command_line(standalone))};
    if (!standalone.build.empty())
      spans.insert(spans.end(), {{", built with "}, code_span(join(standalone.build, " "))});
    document.item(depth, std::move(spans));
  }
  if (!bug.controls.empty())
    document.item(depth, prose_spans("does not show with: " + join(bug.controls, "; ")));
}

void add_known_bugs(Document& document, const RunVerdict& verdict) {
  std::map<std::string, std::uint64_t> counts;
  std::uint64_t matched = 0;
  for (const TargetVerdict& target : verdict.targets) {
    for (const ResultGroup& group : target.groups) {
      if (group.topic != Topic::failure || known_bug_of(group).empty()) continue;
      counts[known_bug_of(group)] += group.count;
      matched += group.count;
    }
  }
  if (counts.empty()) return;
  document.heading(fmt::format("Known bugs, which match {} of {} and excuse none", matched,
                               count_of(verdict.count(Topic::failure),
                                        verdict.with_baseline() ? "new failure" : "failure")));
  for (const auto& [id, count] : counts) {
    const std::string remark = ", in " + count_of(count, "case");
    if (const KnownBug* bug = known_bugs().find(id)) {
      add_known_bug(document, 0, *bug, remark);
    } else {
      document.item(0, {code_span(id), {fmt::format("{}: {}", remark, unlisted_words)}});
    }
  }
}

}  // namespace fftcheck
