#include "reports/rules.hpp"

#include <array>
#include <cmath>

namespace fftcheck {
namespace {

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

}  // namespace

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

}  // namespace fftcheck
