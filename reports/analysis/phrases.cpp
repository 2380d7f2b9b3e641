#include "reports/analysis/phrases.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace fftcheck {

std::optional<double> roundoff_of(std::string_view name) {
  const auto parts = split(name, '/');
  if (is_probe(name) || parts.size() < 3) return std::nullopt;
  const auto precision = from_name<Precision>(parts[1]);
  if (!precision) return std::nullopt;
  return format_of(*precision).unit_roundoff;
}

std::string list_counts(const std::vector<Counted>& counted) {
  std::vector<std::string> parts;
  for (const auto& [count, noun, rest] : counted) {
    if (count == 0) continue;
    parts.push_back(noun.empty() ? std::to_string(count) : count_of(count, noun));
    if (!rest.empty()) parts.back().append(" ").append(rest);
  }
  return join(parts, ", ");
}

std::string outcome_counts(const ReportHeader& header) {
  std::vector<Counted> counted;
  for (const auto& [outcome, count] : header.summary)
    counted.push_back({count, "", name_of(outcome)});
  const std::string counts = list_counts(counted);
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

std::string time_in_words(double seconds) {
  if (seconds < 0.9995e-3) return fmt::format("{:.3g} us", seconds * 1e6);
  return seconds < 0.9995 ? fmt::format("{:.3g} ms", seconds * 1e3)
                          : fmt::format("{:.3g} s", seconds);
}

std::string in_prose(std::vector<std::string> words) {
  if (words.size() < 2) return join(words, "");
  const std::string last = words.back();
  words.pop_back();
  return join(words, ", ") + " and " + last;
}

}  // namespace fftcheck
