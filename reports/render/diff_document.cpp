#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "reports/analysis/diff.hpp"
#include "reports/analysis/run_verdict.hpp"
#include "reports/analysis/upgrade.hpp"
#include "reports/json/writer.hpp"
#include "reports/render/formats.hpp"
#include "reports/render/wording.hpp"
#include "reports/store/result_json.hpp"

namespace fftcheck {
namespace {

constexpr std::size_t max_drift_rows = 30;
constexpr std::size_t max_improved_rows = 10;
constexpr std::size_t max_fact_lines = 40;
constexpr std::size_t max_path_changes = 10;
constexpr std::size_t longest_fact = 160;

std::uint64_t sum_over_targets(const RunDiff& diff, std::uint64_t TargetDiff::*field) {
  std::uint64_t sum = 0;
  for (const auto& target : diff.targets) sum += target.*field;
  return sum;
}

std::string words_only_in(std::string_view text, std::string_view other) {
  const auto others = split(other, ' ');
  const std::set<std::string_view> known(others.begin(), others.end());
  auto words = split(text, ' ');
  std::erase_if(words, [&](auto word) { return known.contains(word); });
  return shortened(join(words, " "), longest_fact);
}

std::string fact_line(const FactChange& fact) {
  // A list of extensions is too long to compare by eye.
  if (std::min(fact.before.size(), fact.after.size()) > longest_fact) {
    const auto gained = words_only_in(fact.after, fact.before);
    const auto lost = words_only_in(fact.before, fact.after);
    if (!gained.empty() || !lost.empty()) {
      return fmt::format("{}: gained {}; lost {}", fact.name, gained.empty() ? "nothing" : gained,
                         lost.empty() ? "nothing" : lost);
    }
  }
  const auto shown = [](const std::string& value) {
    return value.empty() ? "(none)" : shortened(value, longest_fact);
  };
  return fmt::format("{}: {} -> {}", fact.name, shown(fact.before), shown(fact.after));
}

// A new driver brings dozens of libraries with it, and their build IDs tell a reader nothing.
std::vector<std::string> fact_lines(const std::vector<FactChange>& facts) {
  constexpr std::string_view section = "libraries.";
  std::vector<std::string> lines;
  std::map<std::string_view, std::vector<std::string>> libraries;
  for (const auto& fact : facts) {
    if (fact.name.starts_with(section)) {
      const auto* what = fact.before.empty()  ? "newly loaded"
                         : fact.after.empty() ? "no longer loaded"
                                              : "another build of";
      libraries[what].push_back(fact.name.substr(section.size()));
    } else {
      lines.push_back(fact_line(fact));
    }
  }
  for (const auto& [what, names] : libraries) {
    lines.push_back(fmt::format("{}: {}", what, shortened(join(names, ", "), 1000)));
  }
  return lines;
}

void add_environment(Document& document, const TargetDiff& target) {
  const auto facts = fact_lines(target.environment);
  const std::string counts = list_counts({
      {target.compared, "case", "compared"},
      {target.only_before, "", "judged only in the old run"},
      {target.only_after, "", "judged only in the new"},
      {target.other_input, "", "with other input bits, whose errors are not compared"},
  });
  document.line(
      0, label(target.after.header.key) + ": " + (counts.empty() ? "no case judged" : counts));
  if (facts.empty()) document.line(1, "unchanged: " + versions(target.after.header.key));
  for (std::size_t i = 0; i < std::min(facts.size(), max_fact_lines); ++i) {
    document.line(1, facts[i]);
  }
  if (facts.size() > max_fact_lines) {
    document.line(1, fmt::format("and {} more", facts.size() - max_fact_lines));
  }
}

void add_changed_bits(Document& document, const RunDiff& diff) {
  if (diff.count(Change::changed_bits) == 0) return;
  document.heading("Changed output bits, with the same verdict and accuracy");
  for (const auto& target : diff.targets) {
    std::vector<std::string> names;
    std::uint64_t total = 0;
    for (const auto& entry : target.changes) {
      if (entry.change == Change::changed_bits && ++total <= 10) names.push_back(entry.name);
    }
    if (total == 0) continue;
    document.line(0, label(target.after.header.key) + ": " + count_of(total, "case"));
    add_names(document, 1, "", names, total, names.size());
  }
}

std::uint64_t count_changed_paths(const RunDiff& diff) {
  std::uint64_t sum = 0;
  for (const auto& target : diff.targets) sum += target.changed_paths.size();
  return sum;
}

// New failures come first, since a changed path is the likeliest cause of one.
void add_changed_paths(Document& document, const TargetDiff& target) {
  std::set<std::string_view> broken;
  for (const auto& entry : target.changes) {
    if (entry.change == Change::new_failure) broken.insert(entry.name);
  }
  auto changes = target.changed_paths;
  const auto sound = std::stable_partition(changes.begin(), changes.end(), [&](const auto& entry) {
    return broken.contains(entry.name);
  });
  const auto failing = static_cast<std::uint64_t>(sound - changes.begin());
  document.line(
      0, fmt::format("{}: {}{}", label(target.after.header.key), count_of(changes.size(), "case"),
                     failing == 0 ? "" : ", with " + count_of(failing, "new failure") + " first"));
  const auto add_paths = [&](std::string_view word, const std::vector<std::string>& paths) {
    if (paths.empty()) return;
    const auto more = paths.size() > 1 ? fmt::format(" and {} more", paths.size() - 1) : "";
    document.item(2, {{std::string(word)}, code_span(shortened(paths[0], longest_fact)), {more}});
  };
  for (std::size_t i = 0; i < std::min(changes.size(), max_path_changes); ++i) {
    document.item(1, {code_span(changes[i].name)});
    add_paths("no longer uses ", target.paths.only_in(changes[i].before, changes[i].after));
    add_paths("now uses ", target.paths.only_in(changes[i].after, changes[i].before));
  }
  if (changes.size() > max_path_changes)
    document.line(
        1, fmt::format("and {} more; --format json lists all", changes.size() - max_path_changes));
}

// Largest change first.
void add_drift_table(Document& document, const TargetDiff& target, Change change,
                     std::size_t most) {
  std::vector<std::pair<double, const CaseChange*>> rows;
  for (const auto& entry : target.changes) {
    if (entry.change != change) continue;
    rows.emplace_back(-std::abs(std::log(error_ratio(entry.error_before, entry.error_after))),
                      &entry);
  }
  if (rows.empty()) return;
  std::sort(rows.begin(), rows.end());
  document.line(
      0, fmt::format("{}: {}{}", label(target.after.header.key), count_of(rows.size(), "case"),
                     rows.size() > most ? fmt::format(", of which {} changed most", most) : ""));
  rows.resize(std::min(rows.size(), most));
  document.row({{"case"}, {"old error"}, {"new error"}, {"ratio"}});
  for (const auto& row : rows) {
    const CaseChange& entry = *row.second;
    const auto* unit = is_probe(entry.name) ? " ULP" : "u";
    document.row(
        {code_span(entry.name),
         {fmt::format("{:.3g}{}", entry.error_before, unit)},
         {fmt::format("{:.3g}{}", entry.error_after, unit)},
         {entry.error_before > 0 ? fmt::format("{:.2f}", entry.error_after / entry.error_before)
                                 : "-"}});
  }
}

void add_drift(Document& document, const RunDiff& diff) {
  if (diff.count(Change::drift) > 0) {
    document.heading("Accuracy drift: the error grew, and is still within its bound",
                     Tone::doubtful);
  }
  for (const auto& target : diff.targets)
    add_drift_table(document, target, Change::drift, max_drift_rows);
  if (diff.count(Change::improved) > 0) document.heading("Improved accuracy");
  for (const auto& target : diff.targets) {
    add_drift_table(document, target, Change::improved, max_improved_rows);
  }
}

// A diff for programs. schema/diff.schema.json describes it.
constexpr int diff_version = 1;

void write_target_facts(JsonWriter& json, const TargetDiff& target) {
  json.key("old").raw(key_json(target.before.header.key));
  json.key("new").raw(key_json(target.after.header.key)).key("environment").open('[');
  for (const auto& fact : target.environment) {
    json.open('{').key("name").text(fact.name).key("old").text(fact.before);
    json.key("new").text(fact.after).close('}');
  }
  json.close(']').key("compared").count(target.compared).key("only_old").count(target.only_before);
  json.key("only_new").count(target.only_after).key("other_input").count(target.other_input);
}

void write_change(JsonWriter& json, const CaseChange& entry) {
  json.open('{').key("case").text(entry.name).key("change").text(name_of(entry.change));
  if (entry.before) json.key("old_outcome").text(name_of(*entry.before));
  json.key("new_outcome").text(name_of(entry.after));
  if (entry.fails_in_new_way())
    json.key("old_failure").text(entry.failure_before).key("new_failure").text(entry.failure_after);
  json.key("old_error").measure(entry.error_before);
  json.key("new_error").measure(entry.error_after).close('}');
}

}  // namespace

void write_upgrade_verdict(JsonWriter& json, const RunDiff& diff, const TargetDiff& target) {
  const UpgradeVerdict verdict = judge_upgrade(diff, target);
  json.key("verdict").open('{').key("safety").text(name_of(verdict.safety));
  json.key("advice").text(verdict.advice).key("reasons").texts(verdict.reasons);
  json.key("goes_back").flag(target.goes_back()).close('}');
}

std::string headline(const RunDiff& diff) {
  std::uint64_t avoided = 0;
  for (const auto& target : diff.targets)
    avoided += target.goes_back() ? target.count(Change::fixed) : 0;
  std::uint64_t otherwise = 0;
  for (const auto& target : diff.targets) otherwise += target.failing_in_new_way();
  const std::string counts = list_counts({
      {diff.count(Change::new_failure), "new failure", ""},
      {otherwise, "", "failing in a new way"},
      {diff.count(Change::lost_coverage), "case", "no longer checked"},
      {diff.count(Change::fixed) - avoided, "", "fixed"},
      {avoided, "", avoided_words},
      {diff.count(Change::drift), "", "less accurate"},
      {diff.count(Change::improved), "", "more accurate"},
      {diff.count(Pace::slower), "", "slower"},
      {diff.count(Pace::faster), "", "faster"},
      {sum_over_targets(diff, &TargetDiff::changed_bits), "", "with changed output bits"},
      {count_changed_paths(diff), "", "with a changed path"},
  });
  const auto still = diff.count(Change::still_failing);
  return fmt::format("{}: {}; {} compared{}", verdict_word(diff.code),
                     counts.empty() ? "no result changed" : counts,
                     count_of(sum_over_targets(diff, &TargetDiff::compared), "case"),
                     still == 0 ? "" : fmt::format(", {} failing in both runs", still));
}

Document diff_document(const RunDiff& diff) {
  Document document;
  document.title(headline(diff), tone_of(diff.code));
  for (const auto& target : diff.targets) {
    const UpgradeVerdict verdict = judge_upgrade(diff, target);
    document.line(0, shortened(label(target.after.header.key), 300) + ": " + verdict.advice);
    for (const auto& reason : verdict.reasons) document.line(1, reason);
  }
  document.heading("Environment");
  std::vector<TargetGroups> targets;
  for (const auto& target : diff.targets) {
    add_environment(document, target);
    targets.push_back({&target.after.header, &target.groups, target.goes_back()});
  }
  for (const auto& note : diff.notes) document.line(0, note);
  if (!diff.gaps.empty()) document.heading("The comparison proves too little", Tone::doubtful);
  for (const auto& gap : diff.gaps) document.line(0, gap);
  add_topic(document, "New failures", Topic::failure, targets);
  add_fixed(document, "Fixed", targets);
  add_topic(document, "Lost coverage: passed before, and no longer checked", Topic::lost_coverage,
            targets);
  add_changed_bits(document, diff);
  add_drift(document, diff);
  add_speed(document, diff);
  if (count_changed_paths(diff) > 0)
    document.heading("Changed paths: the library now uses other code for these cases");
  for (const auto& target : diff.targets) {
    if (!target.changed_paths.empty()) add_changed_paths(document, target);
  }
  return document;
}

void write_diff_json(const RunDiff& diff, const std::function<void(std::string_view)>& write) {
  std::string text;
  JsonWriter json(text);
  json.open('{').key("format").text("fftcheck-diff").key("version").count(diff_version);
  json.key("exit_code").count(static_cast<std::uint64_t>(diff.code)).key("summary").open('{');
  for (const auto change : all_values<Change>())
    json.key(name_of(change)).count(diff.count(change));
  json.close('}');
  json.key("gaps").texts(diff.gaps).key("notes").texts(diff.notes);
  json.key("targets").open('[');
  const auto drain = [&] {
    if (text.size() >= 1 << 16) write(std::exchange(text, {}));
  };
  for (const auto& target : diff.targets) {
    write_target_facts(json.open('{'), target);
    write_upgrade_verdict(json, diff, target);
    write_speed(json, target, drain);
    json.key("changes").open('[');
    for (const auto& entry : target.changes) {
      write_change(json, entry);
      drain();
    }
    json.close(']').key("changed_paths").open('[');
    for (const auto& [name, before, after] : target.changed_paths) {
      json.open('{').key("case").text(name).key("lost").texts(target.paths.only_in(before, after));
      json.key("gained").texts(target.paths.only_in(after, before)).close('}');
      drain();
    }
    json.close(']').close('}');
  }
  json.close(']').close('}');
  write(text + "\n");
}

}  // namespace fftcheck
