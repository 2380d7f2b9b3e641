#include "cases/suite/suite.hpp"

#include <fmt/core.h>

#include "cases/name.hpp"

namespace fftcheck {
namespace {

std::string describe_lists(const std::vector<Case>& cases, const GlobSet& exclusions) {
  std::string text;
  for (const auto& c : cases) text += case_name(c) + "\n";
  for (const auto& glob : exclusions.patterns())
    text += fmt::format("exclude {} {}\n", glob.size(), glob);
  return text;
}

std::string describe_item(const Dimension::Item& item) {
  if (const auto* word = std::get_if<std::string>(&item)) return *word;
  const auto& r = std::get<NumberRange>(item);
  return fmt::format("{} {} {} {} {} {}", name_of(r.family), r.from, r.to, r.step, r.radix,
                     r.spread);
}

}  // namespace

std::string describe(const Suite& suite) {
  std::string text = "{\n";
  for (const auto& included : suite.includes) text += describe(included);
  text += describe_lists(suite.cases, suite.exclusions);
  for (const auto& group : suite.groups) {
    text += "group\n";
    for (const auto& dimension : group.dimensions) {
      text += dimension.key;
      for (const auto& item : dimension.items) text += "|" + describe_item(item);
      text += "\n";
    }
    text += describe_lists(group.controls, group.exclusions);
  }
  return text + "}\n";
}

std::optional<NamedCase> SuiteCursor::next(const SearchStep& step) {
  for (;;) {
    auto named = next_listed(step);
    if (named && suite_->exclusions.matches(named->name)) continue;
    if (named && !suite_->builtin_name.empty()) named->suite = suite_->builtin_name;
    return named;
  }
}

std::optional<NamedCase> SuiteCursor::next_listed(const SearchStep& step) {
  for (; include_ < suite_->includes.size(); ++include_, in_include_.reset()) {
    if (!in_include_) in_include_ = std::make_unique<SuiteCursor>(suite_->includes[include_]);
    if (auto named = in_include_->next(step)) return named;
  }
  if (case_ < suite_->cases.size()) return NamedCase(suite_->cases[case_++]);
  for (; group_ < suite_->groups.size(); ++group_, in_group_.reset()) {
    if (!in_group_) in_group_.emplace(suite_->groups[group_]);
    if (auto named = in_group_->next(step)) return named;
  }
  return std::nullopt;
}

}  // namespace fftcheck
