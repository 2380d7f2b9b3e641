#include "reports/store/failure_signature.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "core/text.hpp"
#include "reports/store/failure_cause.hpp"

namespace fftcheck {
namespace {

std::string signature_with(const Result& result, const std::string& cause) {
  std::vector<std::string> traits;
  for (const Finding finding : result.findings) traits.emplace_back(name_of(finding));
  if (result.outcome == Outcome::wrong && result.metrics && result.bound) {
    if (is_far_off(result)) traits.emplace_back("far off");
    // Where the errors lie changes with the shape; what was done to the values does not.
    static const std::set<std::string> of_values = {"constant-factor", "conjugated", "reversed",
                                                    "axes-swapped", "zeros"};
    if (result.pattern && of_values.contains(result.pattern->name))
      traits.push_back(result.pattern->name);
  }
  if (!result.signal.empty()) traits.push_back(result.signal);
  if (!cause.empty()) traits.push_back(cause);
  if (result.stage) traits.push_back(fmt::format("during {}", name_of(*result.stage)));
  return std::string(name_of(result.outcome)) + (traits.empty() ? "" : ": " + join(traits, ", "));
}

}  // namespace

bool is_far_off(const Result& result) {
  // One wrong element shows in Linf at any size.
  return result.metrics && result.bound &&
         result.metrics->linf > std::max(0.01, 4 * result.bound->linf);
}

bool fails_only_ulp_limit(const Result& result, std::optional<double> max_ulp) {
  if (!max_ulp || !result.metrics || !result.bound) return false;
  return result.findings == std::vector{Finding::inaccurate} &&
         result.metrics->ulp.max > *max_ulp && result.metrics->l2 <= result.bound->l2 &&
         result.metrics->linf <= result.bound->linf;
}

std::string signature_of(const Result& result) { return signature_with(result, cause_of(result)); }

bool has_signature(const Result& result, const std::string& signature) {
  // A bisection that the first release began has an error's whole message, and no crash's.
  const std::string message = result.outcome == Outcome::error ? result.message : "";
  return signature == signature_of(result) || signature == signature_with(result, message);
}

std::string describe_briefly(const Result& result) {
  if (!is_judged(result.outcome))
    return fmt::format("{}: {}", name_of(result.outcome), result.message);
  const bool measured = result.metrics && std::isfinite(result.metrics->l2);
  return signature_with(result, cause_of(result).empty() ? "" : result.message) +
         (measured ? fmt::format(" (L2 error {:.2g})", result.metrics->l2) : "");
}

}  // namespace fftcheck
