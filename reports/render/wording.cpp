#include "reports/render/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cases/input/position.hpp"
#include "cases/layout.hpp"
#include "core/os/kept_output.hpp"
#include "core/text.hpp"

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
  if (const auto id = known_bug_of(group); !id.empty() && group.reason.find(id) == id.npos)
    spans.insert(spans.end(), {{" - known bug "}, code_span(id)});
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

// The halves of a real round trip differ in shape, and only the sketch says which one was worst.
std::string worst_position(const Case& c, const Result& result) {
  const std::int64_t flat = result.metrics->linf_index;
  if (!c.roundtrip || !is_halved(c.kind) || c.shape.size() == 1)
    return position_name(output_layout(c).extents, flat);
  return result.sketch ? position_name(result.sketch->extents, flat)
                       : fmt::format("{}, counted row by row,", flat);
}

// Among a few frequencies, one holds half of any error by chance.
bool is_concentrated(const AxisProfile& profile) {
  return profile.peak_share >= (profile.frequencies.length >= 8 ? 0.5 : 0.99);
}

std::string place_of(const AxisProfile& profile, std::int64_t rank) {
  const std::int64_t axis = profile.frequencies.axis;
  std::string place = fmt::format("{:.3g}% of the error's energy is at frequency {}",
                                  100 * profile.peak_share, profile.peak_frequency);
  if (rank > 1) place += fmt::format(" of axis {}", axis);
  if (!profile.peak_is_nyquist) return place;
  if (rank == 1) return place + ", the Nyquist frequency";
  return fmt::format("{}, {} Nyquist {}", place, axis == rank - 1 ? "the last axis's" : "its",
                     rank == 2 ? "line" : "plane");
}

}  // namespace

std::vector<std::string> error_lines(const Result& result) {
  if (!result.metrics) return {};
  const Metrics& metrics = *result.metrics;
  const std::string ulp = with_roundoffs(metrics.ulp.max, std::nullopt);
  if (is_probe(result.name)) return {"worst error in ULP: " + ulp};
  const auto roundoff = roundoff_of(measured_name(result));
  std::string l2 = "L2 error " + with_roundoffs(metrics.l2, roundoff);
  std::string linf = "Linf error " + with_roundoffs(metrics.linf, roundoff);
  if (const auto c = case_of(measured_name(result)))
    linf += " at element " + worst_position(*c, result);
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
  if (!result.source.empty())
    lines.push_back("source in its suite: " + shortened(result.source, longest_message));
  if (!result.note.empty())
    lines.push_back("note in its suite: " + shortened(result.note, longest_message));
  return lines;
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

void add_fixed(Document& document, const std::string& heading,
               const std::vector<TargetGroups>& targets) {
  std::vector<TargetGroups> forward, back;
  for (const auto& target : targets) (target.went_back ? back : forward).push_back(target);
  add_topic(document, heading, Topic::fixed, forward);
  add_topic(document, "Avoided by going back: these pass here, and failed with a newer version",
            Topic::fixed, back);
}

std::string elements_shown(const Sketch& sketch, const SketchView& view, bool with_rows) {
  std::vector<std::string> indices;
  for (const std::int64_t index : sketch.worst.front().position)
    indices.push_back(std::to_string(index));
  const auto span = [&](const Stretch& s) {
    indices[s.axis] = fmt::format("{}..{}", s.first, s.first + s.length - 1);
  };
  if (with_rows) span(view.rows);
  span(view.columns);
  const char* part = sketch.imaginary ? "imaginary part of " : "real part of ";
  return fmt::format("{}output[{}]{}", sketch.worst.front().expected.size() == 2 ? part : "",
                     join(indices, ", "),
                     sketch.item > 0 ? fmt::format(" in batch item {}", sketch.item) : "");
}

std::string where_in_spectrum(const Sketch& sketch) {
  if (!sketch.radial)
    return "No spectrum: the output is not finite, or too large to transform again";
  std::vector<std::string> places;
  for (const AxisProfile& profile : sketch.profiles)
    if (is_concentrated(profile)) places.push_back(place_of(profile, std::ssize(sketch.extents)));
  return places.empty() ? "No single frequency holds most of the error" : join(places, "; ");
}

}  // namespace fftcheck
