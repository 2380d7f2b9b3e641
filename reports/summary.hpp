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

// `gaps` are reasons, beyond what the reports show, why the run proves too little, such as a named
// back end that is missing.
TextSummary summarise(const std::vector<SavedReport>& reports, const std::vector<std::string>& gaps,
                      bool colour);

Document summary_document(const RunVerdict& verdict);

}  // namespace fftcheck
