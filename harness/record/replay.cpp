// The control that keeps a program's race or stray pointer from being blamed on its library.
#include <fmt/core.h>

#include "harness/explain/experimenter.hpp"
#include "harness/record/examiner.hpp"
#include "harness/trial/user_input.hpp"

namespace fftcheck {
namespace {

bool has_finding(const Result& result, std::initializer_list<Finding> wanted) {
  return std::find_first_of(result.findings.begin(), result.findings.end(), wanted.begin(),
                            wanted.end()) != result.findings.end();
}

// A worker sees more than the recorder does, such as a write into padding. That alone does not
// account for what the program met.
bool fails_alike(const Incident& incident, const Result& alone) {
  if (incident.type == Incident::Type::failed) return alone.outcome == Outcome::error;
  if (incident.type == Incident::Type::ended)
    return alone.outcome == Outcome::crash || alone.outcome == Outcome::timeout;
  const auto in_both = [&](std::initializer_list<Finding> findings) {
    return has_finding(incident.result, findings) && has_finding(alone, findings);
  };
  return in_both({Finding::inaccurate, Finding::non_finite, Finding::unwritten}) ||
         in_both({Finding::input_modified});
}

std::string what_else_to_suspect(const Incident& incident) {
  switch (incident.type) {
    case Incident::Type::ended:
      return "Unless the program was stopped from outside, look at the sizes and the alignment of "
             "its arrays, and at whether the plan still existed.";
    case Incident::Type::failed: return "Look at the program's pointers, work area and stream.";
    default:
      return "So either the program touched the arrays or the work area while the transform ran, "
             "from another thread or stream, or the library fails only in this program's setting.";
  }
}

void run_alone(Incident& incident) {
  TargetChoice choice{.backends = {incident.library.backend}};
  if (!incident.library.variable.empty())
    choice.environment = {{incident.library.variable, incident.library.file}};
  if (!incident.device.empty()) choice.devices = {incident.device};
  const TrialSettings settings = investigation_settings(
      choice, incident.replay_takes_input ? incident.input_file.string() : "", std::nullopt);
  const Case c = bind_input(canonical(*incident.replay), settings.input.get());
  Targets targets = find_targets(choice);
  require_some(targets);
  Target& target = targets.found.front();
  Result alone = run_fresh(target, settings, {}, c);
  for (int tries = 1; tries < tries_to_reproduce && alone.outcome == Outcome::pass; ++tries)
    alone = run_fresh(target, settings, {}, c);
  if (!is_judged(alone.outcome)) throw InconclusiveError(alone.message);

  const std::string where = fmt::format("alone, outside the program, with {} on {}",
                                        target.device.key.library, target.device.key.device);
  if (fails_alike(incident, alone)) {
    incident.culprit = Culprit::library;
    incident.sentences.push_back(
        fmt::format("The same call{} also fails {}{}.", c.hermitian ? "" : ", even on valid input,",
                    where, alone.outcome == Outcome::wrong ? "" : ": " + alone.message));
  } else if (alone.outcome == Outcome::out_of_contract) {
    incident.culprit = Culprit::program;
    if (incident.type != Incident::Type::asymmetry)
      incident.sentences.emplace_back(
          "The spectrum is not quite Hermitian, and the call passes once it is.");
  } else {
    incident.sentences.push_back(
        fmt::format("The same call {} {}. {}",
                    alone.outcome == Outcome::pass ? "passes" : "does not fail in this way", where,
                    what_else_to_suspect(incident)));
  }
}

}  // namespace

void replay_alone(Incident& incident) {
  if (incident.culprit != Culprit::open) return;
  std::string obstacle =
      incident.input_file.empty() ? "its arrays were not saved" : "no case has its layout";
  try {
    if (incident.replay && !incident.input_file.empty()) return run_alone(incident);
  } catch (const InconclusiveError& error) {
    obstacle = error.what();
  } catch (const UsageError& error) {
    obstacle = error.what();
  }
  incident.sentences.push_back(fmt::format(
      "The call could not be tried outside the program, which would show whose fault this is: {}.",
      obstacle));
}

}  // namespace fftcheck
