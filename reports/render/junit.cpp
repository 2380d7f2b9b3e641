#include "reports/render/formats.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/text.hpp"
#include "reports/analysis/run_verdict.hpp"
#include "reports/baseline/setup.hpp"
#include "reports/render/known_bug_wording.hpp"
#include "reports/render/wording.hpp"

namespace fftcheck {
namespace {

// For content and attributes alike. printable() leaves only characters that XML 1.0 allows.
std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      // Doubled, these begin the commands of CI systems, whose log may be where this is printed.
      case ':': escaped += escaped.ends_with(':') ? "&#58;" : ":"; break;
      case '#': escaped += escaped.ends_with('#') ? "&#35;" : "#"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

struct JunitCounts {
  std::uint64_t tests = 0, failures = 0, errors = 0, skipped = 0;

  void add(const TargetVerdict& target) {
    for (const auto& entry : target.header.summary) tests += entry.second;
    for (const auto& group : target.groups) {
      if (group.topic == Topic::fixed || group.topic == Topic::noted) continue;
      (group.topic <= Topic::lost_coverage ? failures : skipped) += group.count;
    }
  }

  std::string attributes() const {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", tests, failures,
                       errors, skipped);
  }
};

std::string junit_remark(const ReportHeader& header, const Result& result, Topic topic) {
  if (topic == Topic::fixed) {
    return fmt::format("<system-out>{}: the baseline expects this case to fail</system-out>",
                       is_older_than_baseline(header) ? avoided_words : "fixed");
  }
  if (topic == Topic::noted) return "<system-out>" + xml_text(result.message) + "</system-out>";
  std::string message = symptom_of(result);
  if (topic == Topic::lost_coverage) message = "lost coverage, now " + message;
  if (topic == Topic::known) message = "known failure, " + message;
  const auto& why = topic == Topic::known ? result.baseline.reason : result.message;
  if (!why.empty()) message += ": " + shortened(why, 300);
  if (why.find(result.known_bug) == why.npos) message += "; known bug " + result.known_bug;
  if (!result.baseline.link.empty()) message += " " + one_line(result.baseline.link);
  if (topic > Topic::lost_coverage)
    return fmt::format(R"(<skipped message="{}"/>)", xml_text(message));

  auto lines = detail_lines(result);
  if (!result.known_bug.empty())
    for (auto& line : known_bug_lines(result.known_bug)) lines.push_back(std::move(line));
  lines.push_back("rerun: " + command_for("run", header, result.name));
  return fmt::format(
      R"(<failure type="{}" message="{}">{}</failure>{})", name_of(result.outcome),
      xml_text(message), xml_text(join(lines, "\n")),
      result.log.empty() ? "" : "<system-err>" + xml_text(result.log) + "</system-err>");
}

// CI systems take a class and a name for one test's identity from night to night, so versions are
// left out unless two targets differ in nothing else.
std::string junit_class(const TargetKey& key, const std::vector<SavedReport>& reports) {
  std::string name =
      fmt::format("{}.{}-{}.{}", key.backend, key.model, key.instance, key.driver_family);
  for (const auto& report : reports) {
    const TargetKey& other = report.header.key;
    if (other != key && same_lineage(other, key) && other.instance == key.instance) {
      return xml_text(one_line(name + "." + slug(versions(key))));
    }
  }
  return xml_text(one_line(name));
}

std::string suite_start(const TargetVerdict& target) {
  const ReportHeader& header = target.header;
  JunitCounts counts;
  counts.add(target);
  std::string text =
      fmt::format(R"(<testsuite name="{}" {} time="{:.3f}")", xml_text(label(header.key)),
                  counts.attributes(), header.run.seconds);
  // The format's schema allows no time zone.
  if (!header.run.started.empty()) {
    text += fmt::format(R"( timestamp="{}")", xml_text(header.run.started.substr(0, 19)));
  }
  text += ">\n<properties>\n";
  const auto property = [&](std::string_view name, std::string_view value) {
    text += fmt::format("<property name=\"{}\" value=\"{}\"/>\n", name, xml_text(one_line(value)));
  };
  property("driver", header.key.driver_family + " " + header.key.driver);
  property("toolkit", header.key.toolkit);
  property("library", header.key.library);
  return text + "</properties>\n";
}

std::string junit_case(const ReportHeader& header, const std::string& class_name,
                       const Result& result) {
  const double seconds = result.plan_seconds.value_or(0) + result.execute_seconds.value_or(0);
  const std::string start =
      fmt::format(R"(<testcase classname="{}" name="{}" time="{:.3f}")", class_name,
                  xml_text(result.name), std::isfinite(seconds) ? seconds : 0);
  const auto topic = topic_of(result, header.run.strict);
  if (!topic) return start + "/>\n";
  return fmt::format("{}>{}</testcase>\n", start, junit_remark(header, result, *topic));
}

}  // namespace

void write_junit(const std::vector<SavedReport>& reports,
                 const std::function<void(std::string_view)>& write) {
  const RunVerdict verdict = judge_run(reports);
  const std::uint64_t incomplete = verdict.gaps.empty() ? 0 : 1;
  const JunitCounts gaps{incomplete, 0, incomplete, 0};
  JunitCounts total = gaps;
  for (const auto& target : verdict.targets) total.add(target);
  std::string text =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"fftcheck\" {}>\n",
                  total.attributes());
  if (incomplete > 0) {
    text += fmt::format(
        "<testsuite name=\"fftcheck\" {}>\n<testcase classname=\"fftcheck\" name=\"the run is "
        "conclusive\"><error message=\"the run proves too little\">{}</error></testcase>\n"
        "</testsuite>\n",
        gaps.attributes(), xml_text(join(verdict.gaps, "\n")));
  }
  for (std::size_t i = 0; i < reports.size(); ++i) {
    const std::string class_name = junit_class(reports[i].header.key, reports);
    text += suite_start(verdict.targets[i]);
    reports[i].for_each_result([&](Result&& result) {
      text += junit_case(reports[i].header, class_name, result);
      if (text.size() < 1 << 16) return;
      write(text);
      text.clear();
    });
    text += "</testsuite>\n";
  }
  write(text + "</testsuites>\n");
}

}  // namespace fftcheck
