// Tells a framework's fault from one of the library under it, by running the same plan directly.
#include "harness/explain/explain.hpp"

#include <algorithm>

#include "cases/call.hpp"

namespace fftcheck {
namespace {

// A framework crops, pads, conjugates and scales by itself, and leaves the library only the FFT. It
// may give the library the array as it lies, or a packed copy, which comes last here.
std::vector<Case> plans_behind(const Case& c) {
  Case packed = plain_transform(c);
  packed.hermitian = c.hermitian;
  packed.repeat = c.repeat;
  packed.seed = c.seed;
  const bool same_elements = c.array.empty() && !c.realinput;
  if (c.input.kind != InputKind::file || same_elements) packed.input = c.input;
  std::vector<Case> plans;
  const auto batch = c.array.empty() ? std::optional(c) : as_strided_batch(c);
  if (batch && !c.realinput && !c.inplace && batch->in != Placement{}) {
    plans.push_back(packed);
    plans.back().in = batch->in;
  }
  plans.push_back(packed);
  return plans;
}

std::optional<Target> direct_target(const Target& framework, const Beneath& beneath,
                                    const TargetChoice& choice) {
  if (std::ranges::count(known_backends(), beneath.backend) == 0) return std::nullopt;
  TargetChoice direct{{beneath.backend}, {}, {"all"}, choice.timeout, choice.environment};
  // A worker may choose only among the variables that this back end declares.
  const Backend* backend = builtin_backend(beneath.backend);
  for (const auto& [name, value] : beneath.variables) {
    if (backend != nullptr && std::ranges::count(backend->variables, name) > 0)
      direct.environment[name] = value;
  }
  for (Target& target : find_targets(direct).found) {
    if (hardware_of(target.device) == hardware_of(framework.device)) return std::move(target);
  }
  return std::nullopt;
}

}  // namespace

Underneath look_underneath(const Case& c, Target& framework, const TargetChoice& choice,
                           Experimenter& experimenter) {
  const Beneath& beneath = framework.beneath.value();
  Underneath found{beneath.library};
  const std::vector<Case> plans = plans_behind(c);
  if (plans.back() != c) found.plain = experimenter.test(framework, plans.back());
  auto direct = direct_target(framework, beneath, choice);
  for (const Case& plan : direct ? plans : std::vector<Case>()) {
    found.direct = {direct->device.key, experimenter.test(*direct, {}, plan)};
    if (is_failure(found.direct->experiment.result.outcome)) break;
  }
  return found;
}

}  // namespace fftcheck
