#include "reports/render/formats.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "reports/analysis/news.hpp"
#include "reports/render/wording.hpp"

namespace fftcheck {
namespace {

constexpr std::size_t max_episodes_shown = 30, max_names_shown = 20;

std::string changes_of(const Night& night) {
  std::vector<std::string> parts;
  parts.reserve(night.changes.size());
  for (const auto& change : night.changes) parts.push_back(describe(change));
  return shortened(join(parts, ", "), 300);
}

void add_night(Document& document, const Night& night, bool first) {
  std::string line = shortened(night.header.run.started, 40) + ": " + outcome_counts(night.header);
  for (const auto& [precision, level] : night.errors)
    line += fmt::format("; {} median {:.2g}u", name_of(precision), level.median);
  const TimeLevel& time = night.time;
  if (time.cases > 0) line += fmt::format("; relative time {:.2f}", time.typical);
  document.line(0, line);
  if (first) document.line(1, shortened(versions(night.header.key), 300));
  if (!night.changes.empty()) document.line(1, "changed: " + changes_of(night));
  if (time.slower > 0) {
    document.item(1, {{fmt::format("slower than when first timed: {}, most of all ",
                                   count_of(time.slower, "case"))},
                      code_span(time.most_slowed),
                      {fmt::format(", by {:.0f}%", 100 * (time.highest - 1))}});
  }
  for (const auto& gap : night.gaps) document.line(1, "proves too little: " + shortened(gap, 300));
}

void add_episode(Document& document, const Timeline& timeline, const Episode& episode) {
  const auto date = [&](std::size_t night) {
    return shortened(timeline.nights[night].header.run.started, 40);
  };
  std::string state = "still failing";
  if (episode.fixed) {
    state = fmt::format("{} on {}", episode.avoided ? avoided_words : "passing again",
                        date(*episode.fixed));
  } else if (episode.last_bad + 1 < timeline.nights.size()) {
    state = "not judged since it failed on " + date(episode.last_bad);
  }
  document.line(0, fmt::format("{}, {}: first bad {}, {}; {}", episode.symptom,
                               count_of(episode.names.size(), "case"), date(episode.first_bad),
                               episode.last_good ? "last good " + date(*episode.last_good)
                                                 : "never seen to pass before",
                               state));
  for (auto night = episode.last_good.value_or(episode.first_bad); night++ < episode.first_bad;) {
    if (!timeline.nights[night].changes.empty())
      document.line(1, "in between: " + changes_of(timeline.nights[night]));
  }
  add_names(document, 1, "", episode.names, episode.names.size(), max_names_shown);
}

}  // namespace

std::string headline(const History& history) {
  std::uint64_t open = 0, fixed = 0, avoided = 0, runs = 0;
  for (const Timeline& timeline : history.timelines) {
    runs = std::max<std::uint64_t>(runs, timeline.nights.size());
    for (const Episode& episode : timeline.episodes)
      (episode.avoided ? avoided : episode.fixed ? fixed : open) += episode.names.size();
  }
  const std::string counts = list_counts(
      {{open, "failure", "not fixed"}, {fixed, "", "fixed"}, {avoided, "", avoided_words}});
  return fmt::format("HISTORY: {}, over {} on {}", counts.empty() ? "no failure" : counts,
                     count_of(runs, "run"), count_of(history.timelines.size(), "target"));
}

Document history_document(const History& history) {
  Document document;
  document.title(headline(history), Tone::plain);
  if (!history.notes.empty()) document.heading("Left out", Tone::doubtful);
  for (const auto& note : history.notes) document.line(0, shortened(note, 1000));
  for (const Timeline& timeline : history.timelines) {
    const std::string target = shortened(label(timeline.nights.back().header.key), 300);
    document.heading("Runs of " + target);
    for (const Night& night : timeline.nights)
      add_night(document, night, &night == &timeline.nights.front());
    const auto& episodes = timeline.episodes;
    if (!episodes.empty()) document.heading("Failures of " + target, Tone::bad);
    for (std::size_t i = 0; i < std::min(episodes.size(), max_episodes_shown); ++i)
      add_episode(document, timeline, episodes[i]);
    if (episodes.size() > max_episodes_shown) {
      document.line(0, fmt::format("and {} more, which --format html lists",
                                   episodes.size() - max_episodes_shown));
    }
  }
  return document;
}

}  // namespace fftcheck
