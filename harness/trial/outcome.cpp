#include "harness/trial/outcome.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "harness/workers/machine_trouble.hpp"
#include "reports/store/failure_cause.hpp"

namespace fftcheck {
namespace {

// For a case that was cut short by something that is not the library's fault. It gets `outcome`,
// unless it has findings, which make it `wrong`.
void acquit(Result& result, Outcome outcome) {
  result.outcome = result.findings.empty() ? outcome : Outcome::wrong;
  result.signal.clear();
  result.cut_short = outcome == Outcome::not_run;
}

// Evidence is never erased, so the sentences of earlier findings stay behind a new cause.
void put_first(std::string_view cause, Result& result) {
  result.message = result.findings.empty()
                       ? std::string(cause)
                       : fmt::format("{}{}{}", cause, addition::earlier_findings, result.message);
}

// Adds what another run of a failing case showed. A crash, an error or a hang takes the place of
// `wrong`, and the findings of both runs stay.
void add_rerun(Result& failure, const Result& again) {
  bool differs = again.outcome != failure.outcome;
  for (const Finding finding : again.findings) {
    if (std::count(failure.findings.begin(), failure.findings.end(), finding) > 0) continue;
    failure.findings.push_back(finding);
    differs = true;
  }
  if (failure.outcome != Outcome::wrong) {
    differs |= again.stage != failure.stage || again.signal != failure.signal ||
               cause_of(again) != cause_of(failure);
  } else if (is_failure(again.outcome) && again.outcome != Outcome::wrong) {
    failure.outcome = again.outcome;
    failure.stage = again.stage;
    failure.signal = again.signal;
    failure.log = again.log;
    failure.message = fmt::format("{}{}in another worker, {}", cause_in(again.message),
                                  addition::earlier_findings, failure.message);
    return;
  }
  if (differs) {
    failure.message +=
        fmt::format("{}{}: {}", addition::other_rerun, name_of(again.outcome), again.message);
  }
}

std::string passed_after_signal(const Result& interrupted) {
  return fmt::format(
      "its first worker was {}, which seems to have come from outside, since the case passed in "
      "another",
      interrupted.signal.empty() ? "stopped by a signal" : "killed by " + interrupted.signal);
}

bool values_were_right(const Result& result) { return result.metrics && result.findings.empty(); }

Result by_values(const CaseEvidence& evidence) {
  Result result = evidence.measured;
  const auto say = [&](Outcome outcome, std::string why) {
    result.outcome = outcome;
    result.message = std::move(why);
  };
  if (evidence.declined) {
    say(Outcome::unsupported, *evidence.declined);
  } else if (evidence.too_large) {
    say(Outcome::too_large, *evidence.too_large);
  } else if (evidence.reboots > 0) {
    say(Outcome::crash,
        fmt::format(
            "the machine went down {} times while this case ran, so it is not entered again",
            evidence.reboots));
    result.steady = true;
  } else if (!result.findings.empty()) {
    result.outcome = Outcome::wrong;
  } else if (evidence.vacuous) {
    say(Outcome::not_run, "the true result is all zeros where it is judged, which checks nothing");
  } else if (evidence.passed_by_pair > 0) {
    say(Outcome::pass,
        fmt::format("the library transforms real batch items in pairs, so each takes on its "
                    "partner's rounding; {} passed only by the norm of the pair",
                    count_of(evidence.passed_by_pair, "item")));
  } else {
    result.outcome = evidence.compared ? Outcome::pass : Outcome::not_run;
  }
  return result;
}

// Running out of memory counts as an error, until `no_room` says otherwise.
void weigh_failure(const WorkerFailure& failure, Result& result) {
  using Cause = WorkerFailure::Cause;
  put_first(failure.what(), result);
  if (failure.cause == Cause::refused && failure.status == ReplyStatus::unsupported &&
      failure.stage == Stage::plan) {
    return acquit(result, Outcome::unsupported);
  }
  result.stage = failure.stage;
  result.log = failure.log;
  if (failure.exit) result.signal = failure.exit->signal;
  if (failure.cause == Cause::hung) {
    result.outcome = Outcome::timeout;
  } else if (failure.cause == Cause::died || failure.status == ReplyStatus::device_lost) {
    result.outcome = Outcome::crash;
  } else if (failure.status == ReplyStatus::internal) {
    acquit(result, Outcome::not_run);
    result.message = "the worker itself failed, not the library: " + result.message;
  } else {
    result.outcome = Outcome::error;
  }
}

// What fftcheck or the machine did is never charged to the library.
void weigh_trouble(const CaseEvidence& evidence, Result& result) {
  if (evidence.own_trouble) {
    put_first(*evidence.own_trouble, result);
    result.cut_short = true;
  }
  if (evidence.full_disk) {
    acquit(result, Outcome::not_run);
    result.message = fmt::format("{}, which is not the library's fault: {}", *evidence.full_disk,
                                 result.message);
  }
  if (evidence.interrupted && result.outcome == Outcome::pass)
    result.message = passed_after_signal(*evidence.interrupted);
  if (evidence.retried) {
    acquit(result, Outcome::not_run);
    result.cut_short = evidence.retried->cut_short;
    if (is_failure(evidence.retried->outcome)) add_rerun(result, *evidence.retried);
  }
  if (evidence.no_room) {
    acquit(result, Outcome::too_large);
    result.message += std::string(addition::scratch) + *evidence.no_room;
  }
}

void weigh_invalid_input(const CaseEvidence& evidence, Result& result) {
  const std::optional<Result>& control = evidence.with_valid_input;
  if (!is_only_inaccurate(result) || !(control || evidence.asymmetry_explains)) return;
  if (!control) {
    result.outcome = Outcome::out_of_contract;
    result.message =
        "the input is not Hermitian, by enough to account for the error; check again with valid "
        "input";
  } else if (result.outcome != Outcome::wrong) {
    if (!values_were_right(*control)) return;
    result.message = std::string(cause_in(result.message));
  } else if (control->outcome == Outcome::pass) {
    result.outcome = Outcome::out_of_contract;
    result.message =
        "the input is not Hermitian, so the library promises nothing; with valid input the case "
        "passes";
  } else if (!is_judged(control->outcome)) {
    result.outcome = Outcome::not_run;
    result.message =
        "the input is not Hermitian, and the control with valid input was not judged: " +
        control->message;
  } else {
    return;
  }
  result.findings.clear();
}

void weigh_loose_promises(const CaseEvidence& evidence, Result& result) {
  if (!evidence.with_precise_math || !is_only_inaccurate(result)) return;
  // A fast sine may be promised nothing at all, which must not excuse an error that has another
  // cause.
  const Result control = decide(*evidence.with_precise_math);
  if (is_failure(control.outcome) && !values_were_right(control) &&
      !evidence.with_precise_math->within_promises)
    return;
  const std::string cause(cause_in(result.message));
  result.findings = {Finding::imprecise};
  result.message =
      "the error is above our bound, though the API's loose promises on sines, rounding or "
      "denormals permit it";
  if (evidence.failure) put_first(cause, result);
}

}  // namespace

Result decide(const CaseEvidence& evidence) {
  Result result = by_values(evidence);
  if (evidence.failure) weigh_failure(*evidence.failure, result);
  weigh_trouble(evidence, result);
  weigh_invalid_input(evidence, result);
  weigh_loose_promises(evidence, result);
  if (!is_failure(result.outcome)) result.preceded_by.clear();
  return result;
}

Result decide_after_rerun(Result failure, const std::optional<Result>& again,
                          std::string_view why_not) {
  if (!again) {
    failure.message += fmt::format("{}{}", addition::not_rerun, why_not);
  } else if (again->outcome != Outcome::pass && again->outcome != Outcome::out_of_contract) {
    add_rerun(failure, *again);
    failure.steady = is_failure(again->outcome);
  } else if (killed_from_outside(failure) && failure.findings.empty()) {
    // It was killed twice among other cases, and not when alone: the machine ran out of memory.
    Result alone = *again;
    if (alone.outcome == Outcome::pass) alone.message = passed_after_signal(failure);
    return alone;
  } else {
    failure.flaky = true;
    failure.message += addition::did_not_recur;
  }
  return failure;
}

Result decide_after_timing(Result result, const Result& attempt) {
  if (is_failure(attempt.outcome)) {
    result.outcome = attempt.outcome;
    result.stage = attempt.stage;
    result.signal = attempt.signal;
    result.log = attempt.log;
    result.preceded_by = attempt.preceded_by;
    result.message = attempt.message + std::string(addition::while_timed);
    result.timed = false;
  } else if (attempt.outcome != Outcome::pass) {
    result.message +=
        fmt::format("{}the noise in its time is unknown, since timing it again failed: {}",
                    result.message.empty() ? "" : "; ", attempt.message);
  }
  return result;
}

Result decide_under_baseline(Result result, BaselineMark mark) {
  // What was left unjudged could be news, and the baseline already has what was found.
  if (result.cut_short && mark.standing == Standing::known) result.outcome = Outcome::not_run;
  result.baseline = std::move(mark);
  return result;
}

}  // namespace fftcheck
