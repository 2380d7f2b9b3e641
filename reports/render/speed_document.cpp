// The part of a diff that is about time.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "reports/json/writer.hpp"
#include "reports/render/formats.hpp"
#include "reports/render/wording.hpp"

namespace fftcheck {
namespace {

std::string other_paths(const TargetDiff& target, const CaseTimeChange& entry) {
  if (entry.route_before == 0 || entry.route_after == 0) return "not known";
  std::vector<std::string> parts;
  const auto add = [&](std::string_view words, const std::vector<std::string>& paths) {
    if (paths.empty()) return;
    parts.push_back(
        fmt::format("{} {}{}", words, shortened(paths[0], 100),
                    paths.size() > 1 ? fmt::format(" and {} more", paths.size() - 1) : ""));
  };
  add("now uses", target.paths.only_in(entry.route_after, entry.route_before));
  add("no longer uses", target.paths.only_in(entry.route_before, entry.route_after));
  return parts.empty() ? "the same" : join(parts, "; ");
}

void add_time_table(Document& document, const TargetDiff& target, Pace pace, std::size_t most) {
  const auto count = target.speed.count(pace);
  if (count == 0) return;
  document.line(0,
                fmt::format("{}: {}{}", label(target.after.header.key), count_of(count, "case"),
                            count > most ? fmt::format(", of which {} changed most", most) : ""));
  document.row({{"case"}, {"old time"}, {"new time"}, {"ratio"}, {"noise up to"}, {"paths"}});
  const auto& changes = target.speed.changes;
  for (std::size_t i = 0; i < std::min<std::size_t>(count, most); ++i) {
    const CaseTimeChange& entry = changes[pace == Pace::slower ? i : changes.size() - 1 - i];
    const TimeChange& time = entry.time;
    document.row(
        {code_span(entry.name),
         {time_in_words(time.before)},
         {time_in_words(time.after)},
         {fmt::format("{:.2f}", time.ratio())},
         {fmt::format("{:.2f}", pace == Pace::slower ? time.threshold : 1 / time.threshold)},
         {other_paths(target, entry)}});
  }
}

}  // namespace

void add_speed(Document& document, const RunDiff& diff) {
  if (diff.count(Pace::slower) > 0) document.heading("Slower, beyond the noise", Tone::doubtful);
  for (const auto& target : diff.targets) add_time_table(document, target, Pace::slower, 30);
  if (diff.count(Pace::faster) > 0) document.heading("Faster, beyond the noise");
  for (const auto& target : diff.targets) add_time_table(document, target, Pace::faster, 10);
}

void write_speed(JsonWriter& json, const TargetDiff& target, const std::function<void()>& drain) {
  const SpeedDiff& speed = target.speed;
  json.key("speed").open('{').key("compared").count(speed.compared);
  json.key("rough").count(speed.rough).key("noise_assumed").count(speed.noise_assumed);
  json.key("changes").open('[');
  for (const auto& [name, time, before, after] : speed.changes) {
    json.open('{').key("case").text(name).key("change").text(name_of(time.pace()));
    json.key("old_seconds").measure(time.before).key("new_seconds").measure(time.after);
    json.key("threshold").measure(time.threshold);
    if (before != 0 && after != 0) {
      json.key("lost").texts(target.paths.only_in(before, after));
      json.key("gained").texts(target.paths.only_in(after, before));
    }
    json.close('}');
    drain();
  }
  json.close(']').close('}');
}

}  // namespace fftcheck
