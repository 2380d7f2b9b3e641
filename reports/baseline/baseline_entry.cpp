// What a baseline's sections and entries match.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "reports/baseline/baseline_file.hpp"
#include "reports/store/failure_cause.hpp"

namespace fftcheck {
namespace {

// An error this large is garbage, whose size means nothing and changes from night to night.
constexpr double garbage_error = 0.1;

// Twice the error leaves room for a new compiler's rounding, and none for a new fault.
std::optional<double> ceiling_for(double error) {
  if (!(error > 0) || !std::isfinite(error)) return std::nullopt;
  return parse_real(fmt::format("{:.1e}", 2 * error));
}

}  // namespace

bool applies_to(const BaselineSection& section, const TargetKey& key) {
  return glob_match(section.backend, key.backend) && glob_match(section.model, key.model) &&
         glob_match(section.driver_family, key.driver_family);
}

std::size_t count_cards(const TargetKey& key, const std::vector<TargetKey>& keys) {
  std::set<int> instances;
  for (const auto& other : keys) {
    if (same_lineage(key, other)) instances.insert(other.instance);
  }
  return instances.size();
}

bool says_flaky(std::string_view reason) { return lower(reason).starts_with(flaky_reason); }

bool accepts(const KnownEntry& entry, const Result& result) {
  const auto listed = [&](Finding finding) {
    return std::find(entry.findings.begin(), entry.findings.end(), finding) != entry.findings.end();
  };
  // Written so that a missing or NaN error is above every ceiling.
  const auto within = [&](std::optional<double> ceiling, double error) {
    return !ceiling || (result.metrics && error <= *ceiling);
  };
  const auto matches = [](const std::string& glob, std::string_view text) {
    return glob.empty() || glob_match(glob, text);
  };
  const Metrics metrics = result.metrics.value_or(Metrics{});
  return entry.outcome == result.outcome && !(entry.flaky && result.steady) &&
         std::all_of(result.findings.begin(), result.findings.end(), listed) &&
         within(entry.max_l2, metrics.l2) && within(entry.max_linf, metrics.linf) &&
         within(entry.max_ulp, metrics.ulp.max) &&
         matches(entry.stage, result.stage ? name_of(*result.stage) : "") &&
         matches(entry.signal, result.signal) &&
         (entry.cause.empty() || has_cause(result.message, entry.cause)) &&
         (matches(entry.message, result.message) ||
          matches(entry.message, cause_in(result.message)));
}

bool tighten(KnownEntry& entry, const Result& failure) {
  if (!is_failure(failure.outcome) || failure.outcome == Outcome::wrong) return false;
  bool lacked = false;
  const auto supply = [&](std::string& member, std::string_view value) {
    if (!member.empty() || value.empty()) return;
    member = value;
    lacked = true;
  };
  if (failure.stage) supply(entry.stage, name_of(*failure.stage));
  supply(entry.signal, failure.signal);
  if (entry.message.empty()) supply(entry.cause, cause_of(failure));
  return lacked;
}

KnownEntry entry_for(const Result& failure) {
  KnownEntry entry{.pattern = failure.name,
                   .outcome = failure.outcome,
                   .findings = failure.findings,
                   .flaky = failure.flaky};
  tighten(entry, failure);
  if (!failure.metrics || failure.findings.empty()) return entry;
  if (is_probe(failure.name)) {
    entry.max_ulp = ceiling_for(failure.metrics->ulp.max);
  } else if (failure.metrics->l2 < garbage_error) {
    entry.max_l2 = ceiling_for(failure.metrics->l2);
  }
  return entry;
}

}  // namespace fftcheck
