// From one red case to what matters for it: changes one factor at a time, then shrinks it.
#pragma once

#include "harness/explain/experimenter.hpp"
#include "reports/render/document.hpp"

namespace fftcheck {

// The same case on another back end or device.
struct Elsewhere {
  TargetKey key;
  Experiment experiment;
};

// What was learnt of the library under a framework.
struct Underneath {
  std::string library;
  // The framework's plan on that library's own back end, if there is one here.
  std::optional<Elsewhere> direct;
  // The plainest call for that plan through the framework, unless the case is already that call.
  std::optional<Experiment> plain;
};

struct Explanation {
  Case subject;
  ReportHeader where;  // the key and environment of the target
  Result failure;
  int runs = 0, failures = 0;        // of the case itself, in fresh processes
  std::vector<std::string> prelude;  // the cases that must run first
  std::vector<Experiment> factors;
  std::vector<Elsewhere> elsewhere;
  std::optional<Underneath> underneath;
  std::vector<Result> probes;
  std::optional<Case> smallest;  // nothing if it was not sought
  bool cut_short = false;
};

inline constexpr std::string_view stack_factor = "stack limit";

// Explains the case on the first target where it fails: alone, or else after `before`. Throws
// InconclusiveError if it fails on none.
Explanation explain(const Case& c, const std::vector<Case>& before, const TargetChoice& choice,
                    Experimenter& experimenter);

// The same on a target that is already open. What tells the library from the driver is tried first,
// and the case is shrunk only if `shrink` is set.
Explanation explain_on(const Target& target, const Case& c, const TargetChoice& choice,
                       Experimenter& experimenter, bool shrink);

// For a target that is a framework (underneath.cpp).
Underneath look_underneath(const Case& c, Target& framework, const TargetChoice& choice,
                           Experimenter& experimenter);

// The experiments, and a few plain sentences on what they mean (conclusion.cpp).
Document explanation_document(const Explanation& explanation);

enum class Suspect {
  unknown,
  input,
  ulp_limit,
  fftcheck,
  driver,
  driver_or_kernels,  // that the library makes for this driver
  library,
  framework,
};

struct Blame {
  Suspect suspect = Suspect::unknown;
  std::string sentence;
  bool only_leans = false;
};

// The parts of that document: the sentences on what matters, the one on whose fault it is, and
// "PASSES" or "no change".
std::vector<std::string> what_was_found(const Explanation& explanation);
Blame blame_of(const Explanation& explanation);
std::string effect_in_words(const Experiment& experiment);

}  // namespace fftcheck
