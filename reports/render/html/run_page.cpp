// The data of the page of a run, and of two runs side by side.
#include <map>
#include <set>

#include "core/text.hpp"
#include "reports/analysis/news.hpp"
#include "reports/analysis/run_verdict.hpp"
#include "reports/baseline/expectations.hpp"
#include "reports/catalogue/catalogue.hpp"
#include "reports/render/formats.hpp"
#include "reports/render/html/page_writer.hpp"
#include "reports/render/html/row_writer.hpp"
#include "reports/render/wording.hpp"
#include "reports/store/result_json.hpp"

namespace fftcheck {
namespace {

// As the text on either side of the case's name, for each sort of name that has its own commands.
void write_commands(JsonWriter& out, const ReportHeader& header) {
  out.key("commands").open('{');
  for (const std::string_view sort : {"CASE", "CASE/input=file", "probe/CASE"}) {
    out.key(sort).open('{');
    for (const std::string_view verb : {"run", "explain", "repro"}) {
      if (is_probe(sort) && verb != "run") continue;
      const std::string command = command_for(verb, header, sort);
      // Only the variables come before the name, and they may hold any text.
      const auto at = command.find(sort, assignments_for(header.environment).size());
      out.key(verb).texts({command.substr(0, at), command.substr(at + sort.size())});
    }
    out.close('}');
  }
  out.close('}');
}

void write_header(JsonWriter& out, const ReportHeader& header) {
  out.key("label").text(label(header.key)).key("key").raw(key_json(header.key));
  out.key("environment").raw(environment_json(header.environment));
  out.key("run").raw(run_json(header.run));
  write_outcome_counts(out.key("summary"), header.summary);
  write_commands(out, header);
}

void write_groups(JsonWriter& out, const std::vector<ResultGroup>& groups) {
  out.key("groups").open('[');
  for (const ResultGroup& group : groups) {
    out.open('{').key("topic").text(name_of(group.topic)).key("symptom").text(group.symptom);
    out.key("description").text(describe(group)).key("count").count(group.count);
    if (!group.fault.empty()) out.key("smallest").text(group.names.front());
    out.optional_text("knownBug", known_bug_of(group));
    out.optional_text("reason", group.reason).optional_text("link", group.link).close('}');
  }
  out.close(']');
}

void write_known_bugs(JsonWriter& out, const std::set<std::string>& ids) {
  out.key("knownBugs").open('[');
  for (const std::string& id : ids) {
    const KnownBug* bug = known_bugs().find(id);
    if (bug == nullptr) continue;
    out.open('{')
        .key("id")
        .text(id)
        .key("title")
        .text(bug->title)
        .key("subject")
        .text(bug->subject);
    out.key("reproduced").flag(bug->reproduced).optional_text("fixedIn", bug->fixed_in);
    out.optional_text("workaround", bug->workaround).optional_text("link", bug->link).close('}');
  }
  out.close(']');
}

// A hunt knows which failures are one fault, so its faults take the place of those groups.
std::vector<ResultGroup> groups_to_show(const TargetVerdict& target) {
  if (!target.header.run.hunt) return target.groups;
  std::vector<ResultGroup> groups;
  for (const CaughtFault& fault : target.caught.faults()) {
    ResultGroup& group = groups.emplace_back();
    group.topic = fault.is_news ? Topic::failure : Topic::known;
    group.symptom = symptom_of(fault.smallest);
    group.reason = fault.smallest.baseline.reason;
    group.link = fault.smallest.baseline.link;
    group.count = fault.count;
    group.names = {fault.smallest.name};
    group.examples = {fault.smallest};
    group.fault = fault_of(fault.smallest);
  }
  for (const ResultGroup& group : target.groups) {
    if (group.topic != Topic::failure && group.topic != Topic::known) groups.push_back(group);
  }
  return groups;
}

// Writes the members of one target. `prepare` may amend each result, and says how it changed.
void write_target(JsonWriter& out, RowWriter&& rows, const SavedReport& report,
                  const std::vector<ResultGroup>& groups,
                  const std::function<std::optional<Change>(Result&)>& prepare = {}) {
  write_header(out, report.header);
  write_groups(out, groups);
  std::set<std::string> bugs;
  report.for_each_result([&](Result&& result) {
    const auto change = prepare ? prepare(result) : std::nullopt;
    const auto topic = topic_of(result, report.header.run.strict);
    const auto group = topic && !groups.empty() ? find_group(groups, result, *topic) : std::nullopt;
    const bool leads = group && groups[*group].names.front() == result.name;
    if (!result.known_bug.empty()) bugs.insert(result.known_bug);
    rows.add(std::move(result), group, leads, change);
  });
  write_known_bugs(out, bugs);
  rows.finish(out);
}

void write_compared_target(JsonWriter& out, RowWriter&& rows, const TargetDiff& target) {
  write_fact_changes(out.key("changedFacts"), target.environment);
  const Expectations expected(target.before);
  auto next = target.changes.begin();
  write_target(out, std::move(rows), target.after, target.groups,
               [&](Result& result) -> std::optional<Change> {
                 result.baseline =
                     assess_against({&expected}, result, target.after.header.run.strict);
                 if (next == target.changes.end() || next->name != result.name) return std::nullopt;
                 return next++->change;
               });
}

}  // namespace

void write_run_html(const std::vector<SavedReport>& reports, const HtmlSink& write) {
  const RunVerdict verdict = judge_run(reports);
  PageWriter page(write, headline(verdict));
  std::string json;
  JsonWriter out(json);
  out.open('{').key("page").text("run").key("headline").text(headline(verdict));
  out.key("gaps").texts(verdict.gaps).key("news").open('[');
  for (const TargetNews& news : news_of(verdict)) {
    out.open('{').key("label").text(news.label).key("changes").texts(news.changes);
    out.key("faults").texts(news.faults).close('}');
  }
  out.close(']');
  RowWriter::write_vocabulary(out);
  out.key("targets").open('[');
  for (std::size_t i = 0; i < reports.size(); ++i) {
    write_target(out.open('{'), {page, reports.size()}, reports[i],
                 groups_to_show(verdict.targets[i]));
    out.key("wentBack").flag(is_older_than_baseline(reports[i].header)).close('}');
  }
  out.close(']').close('}');
  page.finish(json);
}

void write_diff_html(const RunDiff& diff, const HtmlSink& write) {
  PageWriter page(write, headline(diff));
  std::string json;
  JsonWriter out(json);
  out.open('{').key("page").text("diff").key("headline").text(headline(diff));
  out.key("gaps").texts(diff.gaps);
  out.key("notes").texts(diff.notes);
  RowWriter::write_vocabulary(out);
  const std::size_t sides = 2 * diff.targets.size();
  out.key("targets").open('[');
  for (const TargetDiff& target : diff.targets) {
    write_compared_target(out.open('{'), {page, sides}, target);
    write_upgrade_verdict(out, diff, target);
    write_speed(out, target, [] {});
    out.key("wentBack").flag(target.goes_back());
    write_target(out.key("before").open('{'), {page, sides}, target.before, {});
    out.close('}').close('}');
  }
  out.close(']').close('}');
  page.finish(json);
}

}  // namespace fftcheck
