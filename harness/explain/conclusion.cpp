// Puts an explanation into words. It says only what the experiments showed.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cases/options/name.hpp"
#include "core/text.hpp"
#include "harness/explain/explain.hpp"
#include "reports/render/wording.hpp"
#include "reports/store/failure_signature.hpp"

namespace fftcheck {
namespace {

using Words = std::vector<std::string>;

class Conclusion {
 public:
  explicit Conclusion(const Explanation& found) : found_(found), key_(found.where.key) {}

  Words findings() const {
    Words all = {steadiness(), what_matters(), what_does_not(),
                 smallest(),   on_input(),     on_probes()};
    std::erase(all, "");
    return all;
  }

  Blame culprit() const {
    if (invalid_input())
      return {Suspect::input,
              "The evidence points at the input, and not at the library or the driver."};
    if (fails_only_ulp_limit(found_.failure, found_.where.run.max_ulp)) {
      return {Suspect::ulp_limit,
              "The error is within fftcheck's bounds, and only --max-ulp fails it; that is no "
              "evidence of a fault."};
    }
    if (!targets(Effect::same, [](const TargetKey& k) { return is_control(k.backend); }).empty()) {
      return {Suspect::fftcheck,
              "The control on the CPU fails the same way, so suspect fftcheck itself before the "
              "library or the driver."};
    }
    if (const Experiment* stack = with_effect(stack_factor, Effect::cured)) {
      return {
          Suspect::driver,
          fmt::format(
              "The evidence points at the driver's use of the stack: {} cures it. Raise it with "
              "'ulimit -s'.",
              stack->change)};
    }
    if (found_.subject.fastmath && with_effect("fast math", Effect::cured) != nullptr) {
      if (!failed_probes("*native*").empty())
        return {Suspect::driver,
                "The evidence points at fast math: the driver's native sine or cosine is poor, and "
                "the probe agrees."};
      const bool sine_probed =
          std::any_of(found_.probes.begin(), found_.probes.end(), [](const Result& r) {
            return r.outcome == Outcome::pass && glob_match("*sin-native*", r.name);
          });
      return {sine_probed ? Suspect::library : Suspect::unknown,
              !sine_probed ? "The evidence points at fast math."
                           : "The evidence points at fast math, and at the library's use "
                             "of it: the probes found no fault in the native sine.",
              sine_probed};
    }
    return found_.underneath ? framework_or_library(*found_.underneath) : library_or_driver();
  }

 private:
  bool invalid_input() const { return found_.failure.outcome == Outcome::out_of_contract; }

  const Experiment* with_effect(std::string_view factor, Effect effect) const {
    const auto found =
        std::find_if(found_.factors.begin(), found_.factors.end(),
                     [&](const Experiment& e) { return e.factor == factor && e.effect == effect; });
    return found == found_.factors.end() ? nullptr : &*found;
  }

  template <class Chosen>
  Words targets(Effect effect, Chosen chosen) const {
    Words names;
    for (const auto& other : found_.elsewhere) {
      if (other.experiment.effect == effect && chosen(other.key)) names.push_back(label(other.key));
    }
    return names;
  }

  std::string steadiness() const {
    std::string text;
    if (!found_.prelude.empty())
      text = fmt::format("It passes in a fresh process, and fails only after {}. ",
                         in_prose(found_.prelude));
    if (found_.failures < found_.runs)
      return text + fmt::format("It is intermittent: it failed in {} of {} runs.", found_.failures,
                                found_.runs);
    if (text.empty() && !invalid_input() && found_.runs > 1)
      return fmt::format("It fails in a fresh process, {0} times out of {0}.", found_.runs);
    return std::string(trim(text));
  }

  std::string what_matters() const {
    Words cures, factors;
    std::map<std::string, Words> changes;
    for (const Experiment& e : found_.factors) {
      if (e.effect != Effect::cured || (invalid_input() && e.change == "valid input")) continue;
      if (invalid_input()) cures.push_back(e.change);
      if (!invalid_input() && !changes.contains(e.factor)) factors.push_back(e.factor);
      changes[e.factor].push_back(e.change);
    }
    for (const std::string& factor : factors)
      cures.push_back(fmt::format("{} (it passes with {})", factor, join(changes[factor], " or ")));
    if (cures.empty())
      return invalid_input() ? "" : "No single change that was tried makes it pass.";
    if (!invalid_input()) return fmt::format("What matters: {}.", in_prose(cures));
    return fmt::format("With {} the effect is hidden, but the input is no more valid there.",
                       in_prose(cures));
  }

  std::string what_does_not() const {
    Words factors;
    for (const Experiment& e : found_.factors) {
      const bool alone = with_effect(e.factor, Effect::cured) == nullptr &&
                         with_effect(e.factor, Effect::other_failure) == nullptr;
      if (e.effect == Effect::same && alone &&
          std::find(factors.begin(), factors.end(), e.factor) == factors.end())
        factors.push_back(e.factor);
    }
    return factors.empty() ? "" : fmt::format("What does not matter: {}.", in_prose(factors));
  }

  std::string smallest() const {
    if (!found_.smallest) return "";
    if (found_.smallest == found_.subject)
      return found_.cut_short ? "" : "No smaller case was found that behaves the same way.";
    return fmt::format("The smallest case found that behaves the same way is {}.",
                       case_name(*found_.smallest));
  }

  std::string on_input() const {
    if (invalid_input())
      return "The input is not Hermitian, which c2r requires, and valid input passes.";
    if (!found_.subject.hermitian)
      return "The input is not Hermitian, but that does not account for this failure.";
    if (with_effect("input data", Effect::cured) != nullptr)
      return "The input is valid, though it takes this data to show the fault.";
    return with_effect("input data", Effect::same) != nullptr
               ? "The input is valid, and other data fails too, so the input is not the cause."
               : "The input is valid.";
  }

  Words failed_probes(std::string_view glob) const {
    Words names;
    for (const Result& probe : found_.probes) {
      if (is_failure(probe.outcome) && glob_match(glob, probe.name)) names.push_back(probe.name);
    }
    return names;
  }

  std::string on_probes() const {
    if (std::none_of(found_.probes.begin(), found_.probes.end(),
                     [](const Result& r) { return is_judged(r.outcome); }))
      return "";
    const Words failed = failed_probes("*");
    if (failed.empty()) return "The device's own arithmetic passes the probes that were run.";
    return fmt::format("With no FFT library at all, the device fails {}.", in_prose(failed));
  }

  Blame framework_or_library(const Underneath& under) const {
    if (std::ranges::count(found_.failure.findings, Finding::wrong_shape) > 0) {
      return {Suspect::framework, fmt::format("The evidence points at the framework: it chooses "
                                              "the result's shape and type, and {} "
                                              "under it does not.",
                                              under.library)};
    }
    if (under.direct && under.direct->experiment.effect != Effect::untested) {
      const auto& [key, experiment] = *under.direct;
      const std::string run =
          fmt::format("{} as {}, with {}", experiment.result.name, label(key), key.library);
      if (experiment.effect == Effect::cured)
        return {Suspect::framework, fmt::format("The evidence points at the framework: its plan "
                                                "passes when it is run directly ({}).",
                                                run)};
      return {
          Suspect::library,
          fmt::format(
              "The evidence {} the library under the framework: its plan fails {} when it is run "
              "directly ({}).",
              experiment.effect == Effect::same ? "points at" : "leans to",
              experiment.effect == Effect::same ? "the same way" : "in another way", run),
          experiment.effect != Effect::same};
    }
    const std::string no_direct =
        fmt::format("{} under it could not be run directly here", under.library);
    if (under.plain && under.plain->effect == Effect::cured) {
      return {Suspect::framework,
              fmt::format("The evidence leans to the framework's handling of this call: the same "
                          "FFT passes there "
                          "as {}, but {}.",
                          under.plain->result.name, no_direct),
              true};
    }
    return {Suspect::unknown,
            fmt::format("The evidence points at the framework or at the library: {}.", no_direct)};
  }

  Blame library_or_driver() const {
    const auto other_driver = [&](const TargetKey& k) {
      return k.library == key_.library && k.driver_family != key_.driver_family;
    };
    const auto other_library = [&](const TargetKey& k) {
      return k.library != key_.library && k.driver_family == key_.driver_family;
    };
    const auto other_api = [&](const TargetKey& k) {
      return k.library == key_.library && k.backend != key_.backend;
    };
    if (const Words also = targets(Effect::same, other_driver); !also.empty()) {
      return {
          Suspect::library,
          fmt::format(
              "The evidence points at the library: {} fails the same way on another driver ({}).",
              key_.library, in_prose(also))};
    }
    if (const Words also = targets(Effect::same, other_library); !also.empty()) {
      return {
          Suspect::driver,
          fmt::format(
              "The evidence points at the driver: another library fails the same way on it ({}).",
              in_prose(also))};
    }
    if (const Words also = targets(Effect::same, other_api); !also.empty()) {
      return {
          Suspect::library,
          fmt::format(
              "The evidence leans to the library: it fails the same way through another API ({}).",
              in_prose(also)),
          true};
    }
    const Words passing =
        targets(Effect::cured, [&](const TargetKey& k) { return k.library == key_.library; });
    const char* advice = "'fftcheck bisect' over driver versions can tell them apart";
    if (passing.empty())
      return {Suspect::unknown, fmt::format("The evidence points at the library or the driver; no "
                                            "other driver here was seen to pass "
                                            "it, so only {}.",
                                            advice)};
    return {Suspect::driver_or_kernels, fmt::format("The evidence points at this driver, or at the "
                                                    "kernels that the library makes for it: the "
                                                    "same library passes as {}. {}.",
                                                    in_prose(passing), advice)};
  }

  const Explanation& found_;
  const TargetKey& key_;
};

}  // namespace

std::string effect_in_words(const Experiment& experiment) {
  switch (experiment.effect) {
    case Effect::same: return "no change";
    case Effect::cured: return "PASSES";
    case Effect::other_failure: return "fails another way: " + describe_briefly(experiment.result);
    default: return "not tested: " + experiment.result.message;
  }
}

Words what_was_found(const Explanation& explanation) { return Conclusion(explanation).findings(); }

Blame blame_of(const Explanation& explanation) { return Conclusion(explanation).culprit(); }

Document explanation_document(const Explanation& explanation) {
  Document document;
  const Result& failure = explanation.failure;
  document.title(fmt::format("{}: {} with {}", name_of(failure.outcome), failure.name,
                             label(explanation.where.key)),
                 Tone::bad);
  document.line(0, versions(explanation.where.key));
  for (const auto& line : detail_lines(failure)) document.line(0, line);

  document.heading("One change at a time");
  document.row({{"Factor"}, {"Change"}, {"Result"}});
  for (const Experiment& e : explanation.factors)
    document.row({{e.factor}, {e.change}, {effect_in_words(e)}});
  for (const auto& other : explanation.elsewhere)
    document.row({{"back end or device"}, {label(other.key)}, {effect_in_words(other.experiment)}});
  if (explanation.underneath && explanation.underneath->direct) {
    const auto& [key, experiment] = *explanation.underneath->direct;
    document.row({{"the framework"}, {"its plan on " + label(key)}, {effect_in_words(experiment)}});
  }

  document.heading("Conclusion");
  for (auto& sentence : what_was_found(explanation)) document.line(0, std::move(sentence));
  document.line(0, blame_of(explanation).sentence);
  if (explanation.cut_short)
    document.line(0,
                  "The budget ran out before every experiment was made; give a larger --budget.");
  const std::string smallest = case_name(explanation.smallest.value_or(explanation.subject));
  if (!explanation.prelude.empty()) {
    const std::string command = command_for("run", explanation.where, explanation.prelude.front());
    Words rest(explanation.prelude.begin() + 1, explanation.prelude.end());
    rest.push_back(smallest);
    document.item(
        0, {{"To see it: "}, code_span(fmt::format("{} {} --jobs 1", command, join(rest, " ")))});
  } else if (failure.outcome != Outcome::out_of_contract) {
    document.item(
        0, {{"To report it: "}, code_span(command_for("repro", explanation.where, smallest))});
  }
  return document;
}

}  // namespace fftcheck
