#include "reports/summary.hpp"

#include <fmt/core.h>

#include "reports/verdict.hpp"

namespace fftcheck {

TextSummary summarise(const std::vector<SavedReport>& reports, const std::vector<std::string>& gaps,
                      bool /*colour*/) {
  const RunVerdict verdict = judge_run(reports, gaps);
  std::string text = headline(verdict) + "\n";
  for (const auto& gap : verdict.gaps) text += gap + "\n";
  return {verdict.code, text};
}

}  // namespace fftcheck
