// Runs, diffs and histories in each format: for terminals, Markdown, JUnit XML, JSON and HTML.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/analysis/diff.hpp"
#include "reports/analysis/history.hpp"
#include "reports/analysis/run_verdict.hpp"
#include "reports/render/document.hpp"
#include "reports/store/report.hpp"

namespace fftcheck {

// The verdict on a saved run, and its closing summary for a terminal or a CI log.
struct TextSummary {
  ExitCode verdict;
  std::string text;
};

TextSummary summarise(const std::vector<SavedReport>& reports, bool colour);

Document summary_document(const RunVerdict& verdict);

// The parts of a hunt's summary: "812 paths, of which ...", and a line for each fault.
std::string describe_paths(const TargetVerdict& target);
void add_hunt_faults(Document& document, const RunVerdict& verdict);

// If the reports are those of a hunt, writes its faults into their folder as the suite found.json.
void write_found_suite(const std::filesystem::path& folder,
                       const std::vector<SavedReport>& reports);

// A saved run as JUnit XML: one suite for each target, and one test for each case.
//
// It holds a failure or an error exactly when the run's exit code is not 0.
void write_junit(const std::vector<SavedReport>& reports,
                 const std::function<void(std::string_view)>& write);

// A diff in words, for a terminal and for Markdown, and as JSON for programs.
//
// "FAIL: 3 new failures, 1 with drift; 127 cases compared"
std::string headline(const RunDiff& diff);
Document diff_document(const RunDiff& diff);
void write_diff_json(const RunDiff& diff, const std::function<void(std::string_view)>& write);

// Parts of those. The last two add a member to a target's object, and `drain` is called after each
// item of a list that may be long.
class JsonWriter;
void add_speed(Document& document, const RunDiff& diff);
void write_speed(JsonWriter& json, const TargetDiff& target, const std::function<void()>& drain);
void write_upgrade_verdict(JsonWriter& json, const RunDiff& diff, const TargetDiff& target);

// A history in words, for a terminal and for Markdown.
//
// "HISTORY: 3 failures not fixed, 1 fixed, over 14 runs on 1 target"
std::string headline(const History& history);
Document history_document(const History& history);

// Runs, diffs and histories as one HTML file each, which needs no network.
using HtmlSink = std::function<void(std::string_view)>;

void write_run_html(const std::vector<SavedReport>& reports, const HtmlSink& write);
void write_diff_html(const RunDiff& diff, const HtmlSink& write);
void write_history_html(const History& history, const HtmlSink& write);

}  // namespace fftcheck
