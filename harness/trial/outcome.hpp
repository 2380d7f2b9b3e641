// Decides the outcome of a case. Whoever runs or checks one only gathers evidence, and no other
// file sets an outcome. docs/verdicts.md gives the same rules for users.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "harness/workers/worker_client.hpp"

namespace fftcheck {

// Each part after `measured` may amend what the parts before it say, in this order.
struct CaseEvidence {
  // The findings, which already allow for the library's promises, with their sentences, and all
  // figures. Its outcome means nothing.
  Result measured;
  bool compared = false;            // some output, or an empty one's shape, was compared
  bool vacuous = false;             // every true value that is judged was zero
  std::int64_t passed_by_pair = 0;  // batch items that needed their partner's norm

  // Why it was never sent to a worker.
  std::optional<std::string> declined, too_large;
  int reboots = 0;  // how often the machine went down in it, if that is why

  std::optional<WorkerFailure> failure;
  std::optional<std::string> own_trouble;  // fftcheck could not go on
  std::optional<std::string> full_disk;
  // A signal from outside ended or stopped a worker. Either that was an earlier try, which had
  // found nothing, or it was this one, and the case has been retried since.
  std::optional<Result> interrupted, retried;
  std::optional<std::string> no_room;  // the library ran out of memory, and may rightly need more

  // The controls. For an input that is not Hermitian: the same case with valid input, or where that
  // cannot be run, whether the asymmetry is large enough to explain the error.
  std::optional<Result> with_valid_input;
  bool asymmetry_explains = false;
  // For an error outside our bound, yet inside the API's loose promises: the case without fast
  // math.
  bool within_promises = false;
  std::shared_ptr<const CaseEvidence> with_precise_math;
};

Result decide(const CaseEvidence& evidence);

// Whether the values are all that is wrong, so that a control could explain it.
inline bool is_only_inaccurate(const Result& result) {
  return result.findings == std::vector{Finding::inaccurate};
}

// A run reruns a new failure in a fresh worker; `again` is empty if it could not afford to. This
// starts from a result, since that is what the journal keeps of the first failure.
Result decide_after_rerun(Result failure, const std::optional<Result>& again,
                          std::string_view why_not = "earlier hangs had recurred");

// What becomes of a case that has passed, after an attempt to time it in another worker.
Result decide_after_timing(Result result, const Result& attempt);

// Gives the result its standing in the baseline.
Result decide_under_baseline(Result result, BaselineMark mark);

}  // namespace fftcheck
