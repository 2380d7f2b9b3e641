#include "reports/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/os/kept_output.hpp"
#include "core/text.hpp"
#include "reports/rerun_command.hpp"

namespace fftcheck {
namespace {

constexpr std::size_t max_groups_shown = 12;
constexpr std::size_t examples_among_many = 3;
constexpr std::size_t log_lines_shown = 6;
constexpr std::size_t longest_message = 500;

std::string with_roundoffs(double value, std::optional<double> roundoff) {
  if (!std::isfinite(value)) return "not finite";
  if (!roundoff) return fmt::format("{:.3g}", value);
  return fmt::format("{:.3g} ({:.3g}u)", value, value / *roundoff);
}

void add_example(Document& document, const ReportHeader& header, const Result& result, bool log) {
  document.item(2, {code_span(result.name)});
  for (auto& line : detail_lines(result)) document.line(3, std::move(line));
  if (log && !trim(result.log).empty()) {
    document.line(3, "the worker's last output:");
    document.excerpt(4, end_of_log(result.log, log_lines_shown));
  }
  document.item(3, {{"rerun: "}, code_span(command_for("run", header, result.name))});
}

// For cases that were not judged, only the reasons matter.
void add_reasons(Document& document, const ResultGroup& group) {
  std::vector<std::string_view> seen;
  for (const auto& result : group.examples) {
    if (seen.size() == examples_among_many) break;
    if (std::find(seen.begin(), seen.end(), result.message) != seen.end()) continue;
    seen.emplace_back(result.message);
    document.item(2, {{group.count > 1 ? "such as " : ""},
                      code_span(result.name),
                      {": " + shortened(result.message, longest_message)}});
  }
}

void add_notes(Document& document, const ResultGroup& group) {
  for (const auto& result : group.examples)
    document.item(2, {code_span(result.name), {": " + shortened(result.message, longest_message)}});
}

void add_group(Document& document, const ReportHeader& header, const ResultGroup& group, bool few) {
  const Topic topic = group.topic;
  std::vector<Span> spans = {{group.symptom + ": " + describe(group)}};
  if (!group.reason.empty()) spans.push_back({" - " + shortened(group.reason, longest_message)});
  if (!group.link.empty()) spans.insert(spans.end(), {{" - "}, {group.link, Span::Style::link}});
  document.item(1, std::move(spans));
  if (topic == Topic::declined || topic == Topic::not_run) return add_reasons(document, group);
  if (topic == Topic::noted) return add_notes(document, group);

  const bool red = topic == Topic::failure || topic == Topic::lost_coverage;
  std::size_t shown = topic == Topic::out_of_contract ? 1 : 0;
  if (red) shown = few ? ResultGroup::max_examples : examples_among_many;
  shown = std::min(shown, group.examples.size());
  for (std::size_t i = 0; i < shown; ++i) add_example(document, header, group.examples[i], i == 0);
  if (shown == group.count) return;
  const std::vector<std::string> rest(group.names.begin() + static_cast<std::ptrdiff_t>(shown),
                                      group.names.end());
  add_names(document, 2, shown > 0 ? "also " : "", rest, group.count - shown, red ? 100 : 10);
}

}  // namespace

std::optional<double> roundoff_of(std::string_view name) {
  const auto parts = split(name, '/');
  if (is_probe(name) || parts.size() < 3) return std::nullopt;
  const auto precision = from_name<Precision>(parts[1]);
  if (!precision) return std::nullopt;
  return format_of(*precision).unit_roundoff;
}

std::vector<std::string> error_lines(const Result& result) {
  if (!result.metrics) return {};
  const Metrics& metrics = *result.metrics;
  const std::string ulp = with_roundoffs(metrics.ulp.max, std::nullopt);
  if (is_probe(result.name)) return {"worst error in ULP: " + ulp};
  const auto roundoff = roundoff_of(result.name);
  std::string l2 = "L2 error " + with_roundoffs(metrics.l2, roundoff);
  std::string linf = fmt::format("Linf error {} at element {}",
                                 with_roundoffs(metrics.linf, roundoff), metrics.linf_index);
  if (metrics.linf_item > 0) linf += fmt::format(" of batch item {}", metrics.linf_item);
  if (result.bound) {
    l2 += ", bound " + with_roundoffs(result.bound->l2, roundoff);
    linf += ", bound " + with_roundoffs(result.bound->linf, roundoff);
  }
  return {l2, linf};
}

std::vector<std::string> detail_lines(const Result& result) {
  std::vector<std::string> lines;
  if (!result.message.empty()) lines.push_back(shortened(result.message, longest_message));
  for (auto& line : error_lines(result)) lines.push_back(std::move(line));
  if (result.pattern) {
    const auto& [name, description] = *result.pattern;
    lines.push_back("pattern: " +
                    shortened(description.empty() ? name : description, longest_message));
  }
  if (result.flaky) {
    lines.emplace_back("flaky: it did not recur in a fresh worker");
    if (!result.preceded_by.empty()) {
      lines.push_back("it first ran after " + shortened(join(result.preceded_by, ", "), 1000));
    }
  }
  if (!result.baseline.reason.empty()) {
    lines.push_back(shortened(result.baseline.reason, longest_message));
  }
  return lines;
}

std::string list_counts(const std::vector<Tally>& tallies) {
  std::vector<std::string> parts;
  for (const auto& [count, noun, rest] : tallies) {
    if (count == 0) continue;
    parts.push_back(noun.empty() ? std::to_string(count) : count_of(count, noun));
    if (!rest.empty()) parts.back().append(" ").append(rest);
  }
  return join(parts, ", ");
}

std::string outcome_counts(const ReportHeader& header) {
  std::vector<Tally> tallies;
  for (const auto& [outcome, count] : header.summary)
    tallies.push_back({count, "", name_of(outcome)});
  const std::string counts = list_counts(tallies);
  return counts.empty() ? "no results" : counts;
}

std::string shortened(std::string_view text, std::size_t most) {
  std::string line = one_line(text);
  if (line.size() <= most) return line;
  const auto character_start = [&](std::size_t i) {
    while ((static_cast<unsigned char>(line[i]) & 0xc0) == 0x80) --i;
    return i;
  };
  const auto from = character_start(most / 2);
  return line.replace(from, character_start(line.size() - most / 2) - from, " ... ");
}

std::string end_of_log(std::string_view log, std::size_t most_lines) {
  const auto lines = split(trim(log), '\n');
  std::vector<std::string> shown;
  const auto end = lines.end() - static_cast<std::ptrdiff_t>(std::min(lines.size(), most_lines));
  if (const auto error = std::find_if(lines.begin(), end, os::reports_error); error != end) {
    shown.push_back(shortened(*error, 200));
    if (error + 1 != end) shown.emplace_back(os::omission_line);
  }
  for (auto line = end; line != lines.end(); ++line) shown.push_back(shortened(*line, 200));
  return join(shown, "\n");
}

std::string in_prose(std::vector<std::string> words) {
  if (words.size() < 2) return join(words, "");
  const std::string last = words.back();
  words.pop_back();
  return join(words, ", ") + " and " + last;
}

void add_names(Document& document, std::size_t depth, std::string lead,
               const std::vector<std::string>& names, std::uint64_t total, std::size_t most) {
  std::vector<Span> spans = {{std::move(lead)}};
  const std::size_t shown = std::min(most, names.size());
  for (std::size_t i = 0; i < shown; ++i) {
    if (i > 0) spans.push_back({", "});
    spans.push_back(code_span(names[i]));
  }
  if (shown < total) spans.push_back({fmt::format(" and {} more", total - shown)});
  document.item(depth, std::move(spans));
}

void add_topic(Document& document, const std::string& heading, Topic topic,
               const std::vector<TargetGroups>& targets) {
  std::uint64_t total = 0;
  for (const auto& target : targets) total += count_in(*target.groups, topic);
  if (total == 0) return;
  document.heading(heading, topic <= Topic::lost_coverage ? Tone::bad : Tone::plain);
  for (const auto& target : targets) {
    std::uint64_t left = count_in(*target.groups, topic);
    if (left > 0) document.line(0, label(target.header->key));
    std::size_t shown = 0;
    for (const auto& group : *target.groups) {
      if (group.topic != topic || ++shown > max_groups_shown) continue;
      add_group(document, *target.header, group, total <= ResultGroup::max_examples);
      left -= group.count;
    }
    if (left == 0) continue;
    document.line(1, fmt::format("and {} in {}", count_of(left, "case"),
                                 count_of(shown - max_groups_shown, "other group")));
  }
}

}  // namespace fftcheck
