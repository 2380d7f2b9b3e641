#include "reports/catalogue/condition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

constexpr double no_limit = std::numeric_limits<double>::infinity();

// The two ends of "A..B", of which either may be empty. A single value is both.
std::pair<std::string_view, std::string_view> ends_of(std::string_view range) {
  const auto dots = range.find("..");
  if (dots == range.npos) return {range, range};
  return {trim(range.substr(0, dots)), trim(range.substr(dots + 2))};
}

std::optional<std::pair<double, double>> number_limits(std::string_view range) {
  const auto [from, to] = ends_of(range);
  const auto low = from.empty() ? -no_limit : parse_real(from);
  const auto high = to.empty() ? no_limit : parse_real(to);
  if (!low || !high || *low > *high || (from.empty() && to.empty())) return std::nullopt;
  return std::pair(*low, *high);
}

bool number_fits(std::string_view allowed, std::string_view value) {
  if (allowed == "odd" || allowed == "even") {
    const auto whole = parse_integer(value);
    return whole && (*whole % 2 != 0) == (allowed == "odd");
  }
  const auto limits = number_limits(allowed);
  const auto number = value == "inf" ? no_limit : parse_real(value);
  return limits && number && limits->first <= *number && *number <= limits->second;
}

using VersionParts = std::vector<std::int64_t>;

// Of "3.1+debian" and "22.3.6 (LLVM 15)", the numbers at the start. None if there are none.
VersionParts version_parts(std::string_view text) {
  VersionParts parts;
  for (const auto part : split(text.substr(0, text.find_first_not_of("0123456789.")), '.')) {
    const auto number = parse_integer(part);
    if (!number) break;
    parts.push_back(*number);
  }
  return parts;
}

// A limit says nothing about the parts that it leaves out.
std::strong_ordering against_limit(VersionParts version, const VersionParts& limit) {
  version.resize(limit.size());
  return version <=> limit;
}

bool version_fits(std::string_view allowed, std::string_view value) {
  const auto [from, to] = ends_of(allowed);
  const VersionParts version = version_parts(value);
  return !version.empty() && std::is_gteq(against_limit(version, version_parts(from))) &&
         std::is_lteq(against_limit(version, version_parts(to)));
}

// Whether some version that begins with `start` fits.
bool version_may_fit(std::string_view allowed, std::string_view start) {
  const auto [from, to] = ends_of(allowed);
  const VersionParts version = version_parts(start);
  const auto against = [&](std::string_view end) {
    VersionParts limit = version_parts(end);
    limit.resize(std::min(limit.size(), version.size()));
    return against_limit(version, limit);
  };
  return std::is_gteq(against(from)) && std::is_lteq(against(to));
}

bool is_version_range(std::string_view range) {
  const auto is_end = [](std::string_view end) {
    return end.empty() || (end.find_first_not_of("0123456789.") == end.npos &&
                           version_parts(end).size() == split(end, '.').size());
  };
  const auto [from, to] = ends_of(range);
  return is_end(from) && is_end(to) && !(from.empty() && to.empty()) &&
         std::is_lteq(against_limit(version_parts(from), version_parts(to)));
}

}  // namespace

Condition::Condition(std::string property, PropertyType type, std::vector<std::string> allowed)
    : property_(std::move(property)), type_(type), allowed_(std::move(allowed)) {
  if (allowed_.empty()) throw UsageError("it lists no value; give one, or leave it out");
  for (std::string& value : allowed_) {
    if (type != PropertyType::text) value = lower(value);
    if (type == PropertyType::number && value != "odd" && value != "even" && !number_limits(value))
      throw UsageError(
          fmt::format("{} should be a number, a rising range such as 8..64 or 8.., odd or even",
                      in_quotes(value)));
    if (type == PropertyType::version && !is_version_range(value))
      throw UsageError(
          fmt::format("{} should be a version such as 1.3, or a rising range such as 1.2.26..1.3.4",
                      in_quotes(value)));
  }
}

bool Condition::allows(std::string_view value) const {
  return std::any_of(allowed_.begin(), allowed_.end(), [&](const std::string& allowed) {
    switch (type_) {
      case PropertyType::number: return number_fits(allowed, value);
      case PropertyType::version: return version_fits(allowed, value);
      case PropertyType::option: return number_fits(allowed, value) || glob_match(allowed, value);
      default: return glob_match(allowed, value);
    }
  });
}

bool Condition::is_met(const Properties& properties) const {
  const auto found = properties.find(property_);
  // A case has no property for a library's option that it does not set.
  if (found == properties.end()) return type_ == PropertyType::option && allows("no");
  return std::any_of(found->second.begin(), found->second.end(),
                     [&](const std::string& value) { return allows(value); });
}

bool Condition::may_be_met(const Properties& properties) const {
  const auto found = properties.find(property_);
  if (found == properties.end()) return true;
  if (type_ != PropertyType::version) return is_met(properties);
  return std::ranges::any_of(allowed_, [&](const std::string& allowed) {
    return version_may_fit(allowed, found->second.front());
  });
}

}  // namespace fftcheck
