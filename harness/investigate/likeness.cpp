#include "harness/investigate/likeness.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "core/text.hpp"

namespace fftcheck {

bool fails_only_ulp_limit(const Result& result, std::optional<double> max_ulp) {
  if (!max_ulp || !result.metrics || !result.bound) return false;
  return result.findings == std::vector{Finding::inaccurate} &&
         result.metrics->ulp.max > *max_ulp && result.metrics->l2 <= result.bound->l2 &&
         result.metrics->linf <= result.bound->linf;
}

std::string signature_of(const Result& result) {
  std::vector<std::string> traits;
  for (const Finding finding : result.findings) traits.emplace_back(name_of(finding));
  if (result.outcome == Outcome::wrong && result.metrics && result.bound) {
    // Garbage and lost accuracy are different faults. One wrong element shows in Linf at any size.
    if (result.metrics->linf > std::max(0.01, 4 * result.bound->linf))
      traits.emplace_back("far off");
    // Where the errors lie changes with the shape; what was done to the values does not.
    static const std::set<std::string> of_values = {"constant-factor", "conjugated", "reversed",
                                                    "axes-swapped", "zeros"};
    if (result.pattern && of_values.contains(result.pattern->name))
      traits.push_back(result.pattern->name);
  }
  if (!result.signal.empty()) traits.push_back(result.signal);
  if (result.outcome == Outcome::error) traits.push_back(result.message);
  if (result.stage) traits.push_back(fmt::format("during {}", name_of(*result.stage)));
  return std::string(name_of(result.outcome)) + (traits.empty() ? "" : ": " + join(traits, ", "));
}

std::string describe_briefly(const Result& result) {
  if (!is_judged(result.outcome))
    return fmt::format("{}: {}", name_of(result.outcome), result.message);
  const bool measured = result.metrics && std::isfinite(result.metrics->l2);
  return signature_of(result) +
         (measured ? fmt::format(" (L2 error {:.2g})", result.metrics->l2) : "");
}

}  // namespace fftcheck
