// The verdict on a saved run, and its closing summary for a terminal or a CI log.
#pragma once

#include <string>
#include <vector>

#include "reports/document.hpp"
#include "reports/report.hpp"
#include "reports/verdict.hpp"

namespace fftcheck {

struct TextSummary {
  ExitCode verdict;
  std::string text;
};

TextSummary summarise(const std::vector<SavedReport>& reports, bool colour);

Document summary_document(const RunVerdict& verdict);

}  // namespace fftcheck
