#include "harness/investigate/shrink.hpp"

#include <algorithm>

#include "cases/name.hpp"
#include "harness/investigate/variants.hpp"

namespace fftcheck {

Case shrink_case(Lab& lab, Target& target, Case c, const std::vector<Experiment>& known) {
  std::map<std::string, Effect> effects;
  for (const Experiment& experiment : known) effects[experiment.result.name] = experiment.effect;
  const auto fails = [&](const Case& candidate) {
    const auto [entry, is_new] = effects.try_emplace(case_name(candidate));
    if (is_new) entry->second = lab.test(target, candidate).effect;
    return entry->second == Effect::same;
  };
  for (;;) {
    const std::vector<Case> candidates = smaller_cases(c);
    const auto found = std::find_if(candidates.begin(), candidates.end(), fails);
    if (found == candidates.end()) return c;
    c = *found;
  }
}

// Drops ever shorter stretches. Oldest first, since the culprit is most often recent.
void shrink_prelude(Lab& lab, Target& target, const Case& c) {
  for (std::ptrdiff_t length = (std::ssize(lab.prelude()) + 1) / 2; length > 0;
       length = length == 1 ? 0 : (length + 1) / 2) {
    for (std::ptrdiff_t start = 0; start < std::ssize(lab.prelude()) && lab.prelude().size() > 1;) {
      std::vector<Case> shorter = lab.prelude();
      shorter.erase(shorter.begin() + start,
                    shorter.begin() + std::min(start + length, std::ssize(shorter)));
      if (!shorter.empty() && lab.test(target, shorter, c).effect == Effect::same) {
        lab.set_prelude(std::move(shorter));
      } else {
        start += length;
      }
    }
  }
}

}  // namespace fftcheck
