// The half of baseline_file.hpp that writes.
#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/json_text.hpp"
#include "reports/baseline/baseline_file.hpp"

namespace fftcheck {
namespace {

std::string entry_text(const KnownEntry& entry) {
  std::string text = fmt::format(R"({{"case": {}, "outcome": "{}")", dump_json(entry.pattern),
                                 name_of(entry.outcome));
  std::vector<std::string_view> findings;
  findings.reserve(entry.findings.size());
  for (const auto finding : entry.findings) findings.push_back(name_of(finding));
  if (!findings.empty()) text += fmt::format(R"(, "findings": ["{}"])", join(findings, "\", \""));
  if (entry.max_l2) text += fmt::format(", \"max_l2\": {}", *entry.max_l2);
  if (entry.max_linf) text += fmt::format(", \"max_linf\": {}", *entry.max_linf);
  if (entry.max_ulp) text += fmt::format(", \"max_ulp\": {}", *entry.max_ulp);
  if (!entry.stage.empty()) text += ", \"stage\": " + dump_json(entry.stage);
  if (!entry.signal.empty()) text += ", \"signal\": " + dump_json(entry.signal);
  if (entry.flaky) text += ", \"flaky\": true";
  if (!entry.message.empty()) text += ", \"message\": " + dump_json(entry.message);
  if (!entry.cause.empty()) text += ", \"cause\": " + dump_json(entry.cause);
  return text + fmt::format(R"(, "reason": {}, "link": {}}})", dump_json(entry.reason),
                            dump_json(entry.link));
}

std::string indented_block(std::string_view brackets, const std::vector<std::string>& items,
                           std::size_t indent) {
  if (items.empty()) return std::string(brackets);
  const std::string margin = "\n" + std::string(indent, ' ');
  return fmt::format("{0}{1}  {2}{1}{3}", brackets[0], margin, join(items, "," + margin + "  "),
                     brackets[1]);
}

// Puts length 19 before 101.
std::string sorting_key(std::string_view pattern) {
  std::string key;
  while (!pattern.empty()) {
    const auto digits = std::min(pattern.find_first_not_of("0123456789"), pattern.size());
    if (digits > 0) key += {'0', static_cast<char>(std::min<std::size_t>(digits, 100))};
    key += pattern.substr(0, std::max<std::size_t>(digits, 1));
    pattern.remove_prefix(std::max<std::size_t>(digits, 1));
  }
  return key;
}

std::vector<std::string> sorted_lines(const std::set<std::pair<std::string, std::string>>& keyed) {
  std::vector<std::string> lines;
  lines.reserve(keyed.size());
  for (const auto& entry : keyed) lines.push_back(entry.second);
  return lines;
}

std::string section_text(const BaselineSection& section) {
  std::set<std::pair<std::string, std::string>> known;
  for (const auto& entry : section.known)
    known.emplace(sorting_key(entry.pattern), entry_text(entry));
  std::vector<std::string> members = {"\"backend\": " + dump_json(section.backend),
                                      "\"model\": " + dump_json(section.model),
                                      "\"driver_family\": " + dump_json(section.driver_family)};
  if (section.cards) members.push_back(fmt::format("\"cards\": {}", *section.cards));
  members.push_back("\"known\": " + indented_block("[]", sorted_lines(known), 6));
  if (section.not_judged) {
    std::vector<std::string> lists;
    for (const auto& [outcome, patterns] : *section.not_judged) {
      std::set<std::pair<std::string, std::string>> lines;
      for (const auto& pattern : patterns) lines.emplace(sorting_key(pattern), dump_json(pattern));
      if (lines.empty()) continue;
      lists.push_back(fmt::format("\"{}\": {}", name_of(outcome),
                                  indented_block("[]", sorted_lines(lines), 8)));
    }
    members.push_back("\"not_judged\": " + indented_block("{}", lists, 6));
  }
  if (const SeenCases& seen = section.seen; !seen.suites.empty() || !seen.others.empty()) {
    members.push_back(fmt::format(R"("seen": {{"suites": {}, "others": "{}"}})",
                                  dump_json(seen.suites), digests_as_text(seen.others)));
  }
  if (!section.setup.empty()) {
    std::vector<std::string> lines;
    for (const auto& [name, facts] : section.setup)
      lines.push_back(fmt::format("{}: {}", dump_json(name), dump_json(facts)));
    members.push_back("\"setup\": " + indented_block("{}", lines, 6));
  }
  if (!section.selection.empty())
    members.push_back("\"selection\": " + dump_json(section.selection));
  return indented_block("{}", members, 4);
}

}  // namespace

std::string baseline_text(std::vector<BaselineSection> sections) {
  std::stable_sort(sections.begin(), sections.end(), [](const auto& a, const auto& b) {
    return std::tie(a.backend, a.model, a.driver_family) <
           std::tie(b.backend, b.model, b.driver_family);
  });
  std::vector<std::string> targets;
  targets.reserve(sections.size());
  for (const auto& section : sections) targets.push_back(section_text(section));
  std::string text = indented_block("{}",
                                    {R"("format": "fftcheck-baseline")",
                                     fmt::format("\"version\": {}", baseline_version),
                                     "\"targets\": " + indented_block("[]", targets, 2)},
                                    0) +
                     "\n";
  if (text.size() > max_baseline_bytes) {
    throw UsageError(
        fmt::format("the baseline would be over the limit of {} MiB; cover its cases with globs "
                    "first, or pass the saved run to --baseline",
                    max_baseline_bytes >> 20));
  }
  return text;
}

}  // namespace fftcheck
