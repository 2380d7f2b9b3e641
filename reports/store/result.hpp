// What one case did on one target: the record that journals and reports hold.
#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "cases/case.hpp"
#include "core/identity.hpp"
#include "core/metrics.hpp"
#include "core/outcome.hpp"

namespace fftcheck {

// A `not-run` result has only these words to say that it is excused, which makes them part of the
// report's format.
inline constexpr const char* past_budget_message = "the budget was spent";

// What a hunt gives as the suite of its cases.
inline constexpr const char* hunt_suite = "hunt";

struct Sketch;

// How a result stands against the run's baseline.
enum class Standing {
  unremarkable,  // no baseline, or nothing to say
  known,         // a failure that the baseline accepts
  new_failure,
  fixed,          // the baseline expects a failure, and it passed
  lost_coverage,  // the baseline expects it to be judged, and it was not
};
constexpr std::array<std::string_view, 5> enum_names(Standing /*tag*/) {
  return {"", "known", "new", "fixed", "lost-coverage"};
}

struct BaselineMark {
  Standing standing = Standing::unremarkable;
  std::string reason;
  std::string link;
  // Of a case that did not run: the stage in which the baseline knows it to hang. A budget runs
  // such cases last, so without this a run that serves as the next baseline would forget them.
  std::string known_hang;
};

struct Result {
  std::string name;
  std::uint64_t index = 0;  // position in the whole selection, before sharding
  Outcome outcome = Outcome::not_run;
  std::vector<Finding> findings;
  std::string message;  // why; for a `pass`, only what is worth knowing
  std::string suite;    // the built-in suite that listed the case, if one did
  // What its suite says of the case. Only a failure keeps them.
  std::string source, note;
  std::string known_bug;  // the entry of the catalogue that a failure matches

  std::optional<Metrics> metrics;
  std::optional<Bound> bound;
  std::string reference;  // the engine's name, or "closed-form"
  std::optional<Pattern> pattern;
  std::shared_ptr<const Sketch> sketch;  // of inaccurate values, while a report has room

  std::optional<Stage> stage;
  std::string signal;
  std::string log;  // the end of the worker's output, for failures

  // A failure is neither if no rerun came to a verdict.
  bool flaky = false;
  bool steady = false;                   // it recurred, or the baseline knew that it does
  std::vector<std::string> preceded_by;  // the last cases in the same worker, oldest first

  std::optional<double> plan_seconds;
  std::optional<double> execute_seconds;
  bool timed = false;  // execute_seconds was measured after a warm-up, alone on the device
  std::optional<double> execute_noise;  // how far such a time varies, relative to it
  Facts settings;
  std::string input_hash;
  std::string output_hash;
  std::vector<std::string> paths;  // the pieces of the library's code that it used, sorted

  // Of a failure in a hunt: the case that stands for its fault, which may be this one.
  std::string fault;
  // The same among those of its own kind and precision. A baseline knows the failure by this one.
  std::string stand_in;

  BaselineMark baseline;

  // Trouble of ours or the machine's kept the rest of the case from being judged. It is not saved.
  bool cut_short = false;
};

// The case that stands for the fault of a failure.
inline const std::string& fault_of(const Result& result) {
  return result.fault.empty() ? result.name : result.fault;
}

// Whether it is a failure in a hunt for whose fault another case stands.
inline bool is_repeat_of_fault(const Result& result) {
  return !result.fault.empty() && result.fault != result.name;
}

inline bool has_stand_in(const Result& result) {
  return !result.stand_in.empty() && result.stand_in != result.name;
}

// "r2c/f32", of a case's name.
inline std::string_view kind_and_precision(std::string_view name) {
  return name.substr(0, name.find('/', name.find('/') + 1));
}

// Whether this result makes the run exit 1.
bool fails_run(const Result& result, bool strict);

// Whether the name is that of an arithmetic probe, which has no metric but ulp.max.
bool is_probe(std::string_view name);

// Nothing for a probe, or for a name that only a newer version can parse.
std::optional<Case> case_of(std::string_view name);

// A result of A+B has this among its settings if its figures are those of B.
inline constexpr const char* second_case_setting = "figures_of_second_case";
// The name of the case that the figures are about.
std::string measured_name(const Result& result);

void to_json(nlohmann::json& json, const Result& result);
void from_json(const nlohmann::json& json, Result& result);

}  // namespace fftcheck
