// Finds the few traits that separate some cases from those that passed, by sequential covering.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "reports/traits.hpp"

namespace fftcheck {

// How many cases have each combination of traits.
using TraitCounts = std::unordered_map<Traits, std::uint64_t>;

struct Rule {
  Traits traits;
  std::uint64_t members = 0;  // that have the traits, and fit no earlier rule
  std::uint64_t passes = 0;   // that have them too
};

// Each member fits at least one of the rules.
std::vector<Rule> find_rules(const TraitCounts& members, const TraitCounts& passes);

}  // namespace fftcheck
