// Whether a failure is a known bug. A wrong name sends its reader the wrong way, so whatever is in
// doubt does not match.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "core/text.hpp"
#include "reports/catalogue/catalogue.hpp"
#include "reports/catalogue/properties.hpp"

namespace fftcheck {
namespace {

// Each of these is a mistake of its own, so a look that does not name it does not have it.
constexpr std::array<std::string_view, 4> telling_patterns = {"constant-factor", "conjugated",
                                                              "reversed", "axes-swapped"};

// Of a target that a user describes only in part, what is unsaid may be anything.
enum class Unsaid { fails, fits };

bool meets(const Properties& properties, const Conditions& conditions, Unsaid unsaid) {
  return std::all_of(conditions.begin(), conditions.end(), [&](const Condition& condition) {
    return unsaid == Unsaid::fits ? condition.may_be_met(properties) : condition.is_met(properties);
  });
}

bool meets_one(const Properties& properties, const std::vector<Conditions>& choices,
               Unsaid unsaid = Unsaid::fails) {
  return choices.empty() || std::any_of(choices.begin(), choices.end(), [&](const auto& choice) {
           return meets(properties, choice, unsaid);
         });
}

bool is_its_target(const KnownBug& bug, const BugLook& look, const std::vector<Properties>& target,
                   Unsaid unsaid = Unsaid::fails) {
  return std::any_of(target.begin(), target.end(), [&](const Properties& one) {
    return meets_one(one, bug.targets, unsaid) && meets_one(one, look.targets, unsaid);
  });
}

bool is_its_case(const KnownBug& bug, const BugLook& look, const std::vector<Properties>& c) {
  return std::any_of(c.begin(), c.end(), [&](const Properties& transform) {
    return meets_one(transform, bug.cases) && meets_one(transform, look.cases) &&
           (bug.except.empty() || !meets_one(transform, bug.except));
  });
}

// The first property of the failure that does not fit the look.
std::optional<std::string> misfit(const Conditions& look, const Properties& failure) {
  const auto on = [&](std::string_view property) {
    const auto found = std::find_if(look.begin(), look.end(),
                                    [&](const Condition& c) { return c.property() == property; });
    return found == look.end() ? nullptr : &*found;
  };
  if (!on("outcome")->is_met(failure)) return "outcome";
  for (const Condition& condition : look)
    if (!condition.is_met(failure)) return condition.property();
  const Condition* findings = on("findings");
  if (findings != nullptr && !std::ranges::all_of(failure.at("findings"), [&](const auto& finding) {
        return findings->allows(finding);
      }))
    return "findings";
  if (on("flaky") == nullptr && failure.at("flaky").front() == "yes") return "flaky";
  if (on("pattern") == nullptr && failure.contains("pattern") &&
      std::ranges::count(telling_patterns, failure.at("pattern").front()) > 0)
    return "pattern";
  return std::nullopt;
}

// Wrong values of A+B are those of one of the two, and the result says which.
std::vector<Properties> failed_transforms(const Result& result) {
  const auto c = case_of(result.name);
  if (!c) return {{{"name", {result.name}}}};
  if (result.outcome != Outcome::wrong) return properties_of(*c);
  const auto both = members(*c);
  return properties_of(result.settings.contains(second_case_setting) ? both.back() : both.front());
}

struct Observed {
  std::vector<Properties> target, transforms;
  Properties failure;

  Observed(const TargetKey& key, const Result& result)
      : target(properties_of(key)),
        transforms(failed_transforms(result)),
        failure(properties_of(result)) {}

  bool could_show(const KnownBug& bug, const BugLook& look) const {
    return is_its_target(bug, look, target) && is_its_case(bug, look, transforms);
  }
  bool shows(const KnownBug& bug) const {
    return std::any_of(bug.looks.begin(), bug.looks.end(), [&](const BugLook& look) {
      return could_show(bug, look) && !misfit(look.failure, failure);
    });
  }
};

}  // namespace

bool KnownBug::applies_to(const TargetKey& target) const {
  return is_its_target(*this, {}, properties_of(target), Unsaid::fits);
}

bool KnownBug::touches(const std::vector<Properties>& c, const TargetKey& target) const {
  const auto where = properties_of(target);
  const auto can_show = [&](const BugLook& look) {
    return is_its_case(*this, look, c) && is_its_target(*this, look, where, Unsaid::fits);
  };
  if (looks.empty()) return !cases.empty() && can_show({});
  return std::any_of(looks.begin(), looks.end(), can_show);
}

bool KnownBug::matches(const TargetKey& target, const Result& result) const {
  return is_failure(result.outcome) && Observed(target, result).shows(*this);
}

std::string KnownBug::difference(const TargetKey& target, const Result& result) const {
  const Observed observed(target, result);
  std::string closest;
  for (const BugLook& look : looks) {
    if (!observed.could_show(*this, look)) continue;
    const auto property = misfit(look.failure, observed.failure);
    if (!property) return "";
    if (closest.empty() || closest == "outcome") closest = *property;
  }
  return closest;
}

const KnownBug* Catalogue::match(const TargetKey& target, const Result& result) const {
  if (!is_failure(result.outcome)) return nullptr;
  const Observed observed(target, result);
  const KnownBug* found = nullptr;
  for (const KnownBug& bug : entries_) {
    // A library's own fault shows on a sound driver too, so it is the better explanation.
    const bool better = found == nullptr || (found->in_driver && !bug.in_driver);
    if (better && observed.shows(bug)) found = &bug;
  }
  return found;
}

void recognise(const TargetKey& target, Result& result) {
  const KnownBug* bug = is_failure(result.outcome) ? known_bugs().match(target, result) : nullptr;
  result.known_bug = bug != nullptr ? bug->id : "";
}

}  // namespace fftcheck
