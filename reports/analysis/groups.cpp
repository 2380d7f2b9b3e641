#include "reports/analysis/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>
#include <unordered_map>

#include "core/text.hpp"

namespace fftcheck {
namespace {

// How many cases have each combination of traits.
using TraitCounts = std::unordered_map<Traits, std::uint64_t>;

struct Rule {
  Traits traits;
  std::uint64_t members = 0;  // that have the traits, and fit no earlier rule
  std::uint64_t passes = 0;   // that have them too
};

// With more, a description fits chance and no longer reads as one problem.
constexpr std::size_t max_traits_in_rule = 3;
constexpr std::size_t max_rules = 5;
// A part is split off only if it has this many members, and few cases like them passed.
constexpr std::uint64_t least_members = 4;
constexpr double convincing_share = 0.8;

using Cells = std::vector<std::pair<Traits, std::uint64_t>>;

std::uint64_t total_of(const Cells& cells) {
  std::uint64_t sum = 0;
  for (const auto& cell : cells) sum += cell.second;
  return sum;
}

std::array<std::uint64_t, Traits().size()> count_each_trait(const Cells& cells) {
  std::array<std::uint64_t, Traits().size()> counts{};
  for (const auto& [traits, count] : cells) {
    for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += traits[i] ? count : 0;
  }
  return counts;
}

double share_of(std::uint64_t members, std::uint64_t passes) {
  return static_cast<double>(members) / static_cast<double>(members + passes);
}

// Adds traits one at a time by FOIL's information gain. With `keep_all`, only those that every
// member has.
Rule grow_rule(Cells members, Cells passes, bool keep_all) {
  Rule rule{{}, total_of(members), total_of(passes)};
  while (rule.passes > 0 && rule.traits.count() < max_traits_in_rule) {
    const auto in = count_each_trait(members), out = count_each_trait(passes);
    const double before = share_of(rule.members, rule.passes);
    double best_gain = 0;
    std::size_t best = 0;
    for (std::size_t i = 0; i < in.size(); ++i) {
      if (in[i] == 0 || (keep_all && in[i] < rule.members)) continue;
      // A trait that rules out under a quarter of the passes only lengthens the sentence.
      if (4 * out[i] > 3 * rule.passes) continue;
      const double gain = static_cast<double>(in[i]) * std::log(share_of(in[i], out[i]) / before);
      if (gain <= best_gain) continue;
      best_gain = gain;
      best = i;
    }
    if (best_gain == 0) break;
    rule = {rule.traits.set(best), in[best], out[best]};
    const auto lacks = [best](const auto& cell) { return !cell.first[best]; };
    std::erase_if(members, lacks);
    std::erase_if(passes, lacks);
  }
  return rule;
}

bool is_convincing(const Rule& rule) {
  return share_of(rule.members, rule.passes) >= convincing_share;
}

// Finds the few traits that separate the members from the passes, by sequential covering. Each
// member fits at least one of the rules.
std::vector<Rule> find_rules(const TraitCounts& members, const TraitCounts& passes) {
  Cells left(members.begin(), members.end());
  const Cells passed(passes.begin(), passes.end());
  std::vector<Rule> rules;
  while (!left.empty()) {
    Rule rule = grow_rule(left, passed, true);
    if (!is_convincing(rule) && rules.size() + 1 < max_rules) {
      const Rule part = grow_rule(left, passed, false);
      const bool sizeable = part.members >= least_members && 10 * part.members >= rule.members;
      if (sizeable && is_convincing(part)) rule = part;
    }
    std::erase_if(left,
                  [&](const auto& cell) { return (cell.first & rule.traits) == rule.traits; });
    rules.push_back(rule);
  }
  return rules;
}

// Topic, symptom, reason, link and known bug.
using Signature = std::tuple<Topic, std::string, std::string, std::string, std::string>;

Signature signature_of(const Result& result, Topic topic) {
  if (topic != Topic::known && topic != Topic::fixed)
    return {topic, symptom_of(result), "", "", result.known_bug};
  return {topic, symptom_of(result), result.baseline.reason, result.baseline.link,
          result.known_bug};
}

bool has_traits(const Traits& traits, const ResultGroup& group) {
  return (traits & group.traits) == group.traits;
}

}  // namespace

std::optional<Topic> topic_of(const Result& result, bool strict) {
  if (result.baseline.standing == Standing::lost_coverage) return Topic::lost_coverage;
  if (fails_run(result, strict)) return Topic::failure;
  if (is_failure(result.outcome, strict)) return Topic::known;
  switch (result.outcome) {
    case Outcome::out_of_contract: return Topic::out_of_contract;
    case Outcome::not_run: return Topic::not_run;
    case Outcome::pass: break;
    default: return Topic::declined;
  }
  if (result.baseline.standing == Standing::fixed) return Topic::fixed;
  if (!result.message.empty()) return Topic::noted;
  return std::nullopt;
}

std::string symptom_of(const Result& result) {
  if (result.outcome == Outcome::wrong && result.findings == std::vector{Finding::imprecise}) {
    return "imprecise (above our bound, but within what the API promises)";
  }
  std::string symptom(name_of(result.outcome));
  if (is_failure(result.outcome) && result.outcome != Outcome::wrong && result.stage) {
    symptom += fmt::format(" in {}", name_of(*result.stage));
  }
  std::vector<std::string> details;
  if (result.outcome != Outcome::out_of_contract) {
    for (const auto finding : result.findings) details.emplace_back(name_of(finding));
  }
  if (!result.signal.empty()) details.push_back(one_line(result.signal));
  return details.empty() ? symptom : fmt::format("{} ({})", symptom, join(details, ", "));
}

std::string describe(const ResultGroup& group) {
  std::string text = count_of(group.count, "case");
  if (group.count > 1 && group.traits.any()) {
    text += fmt::format(", {} {}", group.count == 2 ? "both" : "all", describe(group.traits));
    if (group.passed_alike > 0) {
      text += fmt::format(" ({} passed)", count_of(group.passed_alike, "other such case"));
    }
  }
  return group.flaky == 0 ? text : fmt::format("{}; {} flaky", text, group.flaky);
}

std::uint64_t count_in(const std::vector<ResultGroup>& groups, Topic topic) {
  std::uint64_t sum = 0;
  for (const auto& group : groups) sum += group.topic == topic ? group.count : 0;
  return sum;
}

std::optional<std::size_t> find_group(const std::vector<ResultGroup>& groups, const Result& result,
                                      Topic topic) {
  const Signature signature = signature_of(result, topic);
  const Traits traits = traits_of(result.name);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const ResultGroup& g = groups[i];
    if (g.fault.empty()
            ? Signature(g.topic, g.symptom, g.reason, g.link, known_bug_of(g)) == signature &&
                  has_traits(traits, g)
            : g.fault == fault_of(result))
      return i;
  }
  return std::nullopt;
}

struct Grouper::State {
  struct Problem {
    TraitCounts members;
    std::uint64_t count = 0;
    std::vector<ResultGroup> groups;  // a result belongs to the first whose traits it has
  };

  TraitCounts passes;
  std::map<Signature, Problem> problems;
};

Grouper::Grouper() : state_(std::make_unique<State>()) {}
Grouper::~Grouper() = default;

void Grouper::count(const Result& result, std::optional<Topic> topic) {
  if (topic) {
    auto& problem = state_->problems[signature_of(result, *topic)];
    ++problem.members[traits_of(result.name)];
    ++problem.count;
  } else if (result.outcome == Outcome::pass) {
    ++state_->passes[traits_of(result.name)];
  }
}

bool Grouper::settle() {
  for (auto& [signature, problem] : state_->problems) {
    const auto& [topic, symptom, reason, link, known_bug] = signature;
    // Where a run stopped says nothing about the cases.
    const bool telling = topic != Topic::not_run;
    for (const Rule& rule : find_rules(problem.members, telling ? state_->passes : TraitCounts{})) {
      problem.groups.push_back(
          {topic, symptom, reason, link, rule.traits, rule.members, 0, rule.passes});
    }
  }
  return !state_->problems.empty();
}

void Grouper::collect(const Result& result, Topic topic) {
  auto& groups = state_->problems[signature_of(result, topic)].groups;
  const Traits traits = groups.size() == 1 ? groups.front().traits : traits_of(result.name);
  for (auto& group : groups) {
    if (!has_traits(traits, group)) continue;
    group.flaky += result.flaky ? 1 : 0;
    if (group.examples.size() < ResultGroup::max_examples) group.examples.push_back(result);
    if (group.names.size() < ResultGroup::max_names) group.names.push_back(result.name);
    return;
  }
}

std::vector<ResultGroup> Grouper::groups() const {
  std::vector<std::pair<Topic, const State::Problem*>> order;
  for (const auto& [signature, problem] : state_->problems) {
    order.emplace_back(std::get<Topic>(signature), &problem);
  }
  std::stable_sort(order.begin(), order.end(), [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : a.second->count > b.second->count;
  });
  std::vector<ResultGroup> all;
  for (const auto& entry : order) {
    all.insert(all.end(), entry.second->groups.begin(), entry.second->groups.end());
  }
  return all;
}

}  // namespace fftcheck
