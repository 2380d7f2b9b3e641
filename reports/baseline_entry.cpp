// What a baseline's sections and entries match.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "reports/baseline_file.hpp"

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

bool is_glob(std::string_view pattern) {
  return pattern.find_first_of("*?") != std::string_view::npos;
}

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

bool accepts(const KnownEntry& entry, const Result& result) {
  const auto listed = [&](Finding finding) {
    return std::find(entry.findings.begin(), entry.findings.end(), finding) != entry.findings.end();
  };
  // Written so that a missing or NaN error is above every ceiling.
  const auto within = [&](std::optional<double> ceiling, double error) {
    return !ceiling || (result.metrics && error <= *ceiling);
  };
  const Metrics metrics = result.metrics.value_or(Metrics{});
  return entry.outcome == result.outcome &&
         std::all_of(result.findings.begin(), result.findings.end(), listed) &&
         within(entry.max_l2, metrics.l2) && within(entry.max_linf, metrics.linf) &&
         within(entry.max_ulp, metrics.ulp.max) &&
         (entry.message.empty() || glob_match(entry.message, result.message));
}

KnownEntry entry_for(const Result& failure) {
  KnownEntry entry{failure.name, failure.outcome, failure.findings};
  if (!failure.metrics || failure.outcome != Outcome::wrong) return entry;
  if (is_probe(failure.name)) {
    entry.max_ulp = ceiling_for(failure.metrics->ulp.max);
  } else if (failure.metrics->l2 < garbage_error) {
    entry.max_l2 = ceiling_for(failure.metrics->l2);
  }
  return entry;
}

std::vector<std::string> covering_patterns(std::string_view name) {
  const auto parts = split(name, '/');
  std::vector<std::string> patterns;
  if (parts.size() > 1) patterns.push_back(fmt::format("{}/*", parts[0]));
  for (std::size_t i = 1; i < parts.size(); ++i) {
    patterns.push_back(fmt::format("*/{}{}", parts[i], i + 1 < parts.size() ? "/*" : ""));
  }
  if (parts.size() > 2) patterns.push_back(fmt::format("{}/{}/*", parts[0], parts[1]));
  if (parts.size() > 3) patterns.push_back(fmt::format("{}/{}/{}/*", parts[0], parts[1], parts[2]));
  patterns.emplace_back(name);
  return patterns;
}

}  // namespace fftcheck
