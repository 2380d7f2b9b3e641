#include "reports/baseline/setup.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fftcheck {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

bool is_version_under_test(std::string_view name) {
  return name == "driver" || name == "toolkit" || name == "library";
}

// Where the texts first differ, both must be in a number with a dot beside it. So commit hashes and
// the names of two products have no order.
bool is_lower_version(std::string_view a, std::string_view b) {
  const auto same = static_cast<std::size_t>(
      std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin());
  const std::size_t start = a.substr(0, same).find_last_not_of(decimal_digits) + 1;
  const auto number_in = [start](std::string_view text) {
    const std::size_t end = std::min(text.find_first_not_of(decimal_digits, start), text.size());
    const bool dotted = text.substr(0, start).ends_with('.') || text.substr(end).starts_with('.');
    std::string_view number = text.substr(start, dotted ? end - start : 0);
    while (number.size() > 1 && number.front() == '0') number.remove_prefix(1);
    return number;
  };
  const std::string_view x = number_in(a), y = number_in(b);
  if (x.empty() || y.empty()) return false;
  // As 1.3 is to 1.3.4.
  if (x == y) return same == a.size() && b.substr(same).starts_with('.');
  return std::pair(x.size(), x) < std::pair(y.size(), y);
}

}  // namespace

Environment setup_of(const TargetKey& key, const Environment& environment, const RunInfo& run) {
  Environment setup = {
      {"versions",
       {{"device", key.device},
        {"driver", key.driver},
        {"toolkit", key.toolkit},
        {"library", key.library}}},
      {"libraries", library_and_driver(environment, Machines::several)},
      {"options", {}},
  };
  for (const char* section : {"variables", "limits"}) {
    if (environment.contains(section)) setup[section] = environment.at(section);
  }
  if (environment.contains("fftcheck") && environment.at("fftcheck").contains("version"))
    setup["versions"]["fftcheck"] = environment.at("fftcheck").at("version");
  if (run.strict) setup["options"]["--strict"] = "on";
  if (run.max_ulp) setup["options"]["--max-ulp"] = fmt::format("{}", *run.max_ulp);
  if (environment.contains("checker")) setup["options"]["--sanitize"] = "on";
  return setup;
}

std::vector<FactChange> changed_setup(const Environment& before, const Environment& after) {
  std::vector<FactChange> changes;
  for (const std::string section : {"versions", "variables", "limits", "options"}) {
    if (!before.contains(section) || !after.contains(section)) continue;
    Facts old = before.at(section), now = after.at(section);
    for (const auto& fact : now) old.try_emplace(fact.first);
    for (const auto& [name, value] : old) {
      if (value == now[name]) continue;
      if (section == "versions" && (value.empty() || now[name].empty())) continue;
      const char* sort = section == "variables" ? "variable "
                         : section == "limits"  ? "limit on "
                                                : "";
      changes.push_back({sort + name, value, now[name]});
    }
  }
  std::stable_partition(changes.begin(), changes.end(), [](const FactChange& change) {
    return is_version_under_test(change.name);
  });
  return changes;
}

std::string other_build(const Environment& before, const Environment& after) {
  const auto changes = changed_setup(before, after);
  if (!changes.empty() && is_version_under_test(changes.front().name)) return "";
  return build_difference(before, after, Machines::several);
}

bool goes_back(const FactChange& change) {
  return is_version_under_test(change.name) && is_lower_version(change.after, change.before);
}

bool goes_back(const std::vector<FactChange>& changes) {
  return std::any_of(changes.begin(), changes.end(),
                     [](const FactChange& change) { return goes_back(change); });
}

bool is_older_than_baseline(const ReportHeader& header) {
  return !header.run.baseline_setup.empty() &&
         goes_back(changed_setup(header.run.baseline_setup, setup_of(header)));
}

}  // namespace fftcheck
