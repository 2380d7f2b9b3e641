// Runs, diffs and histories as one HTML file each, which needs no network.
#pragma once

#include <functional>
#include <string_view>

#include "reports/diff.hpp"
#include "reports/history.hpp"

namespace fftcheck {

using HtmlSink = std::function<void(std::string_view)>;

void write_run_html(const std::vector<SavedReport>& reports, const HtmlSink& write);
void write_diff_html(const RunDiff& diff, const HtmlSink& write);
void write_history_html(const History& history, const HtmlSink& write);

}  // namespace fftcheck
