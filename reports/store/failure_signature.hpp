// Whether two results show the same fault. Shrinking and bisecting must not wander off to another.
#pragma once

#include <string>

#include "reports/store/result.hpp"

namespace fftcheck {

// A failure, or a difference on invalid input.
inline bool is_symptom(const Result& result) { return is_failure(result.outcome, true); }

// Garbage and lost accuracy are different faults.
bool is_far_off(const Result& result);

// Whether it is within our own bounds, and only the user's --max-ulp fails it.
bool fails_only_ulp_limit(const Result& result, std::optional<double> max_ulp);

// Equal for results that fail the same way, such as "wrong: inaccurate, far off".
std::string signature_of(const Result& result);
bool has_signature(const Result& result, const std::string& signature);

// The same with its figures, or why there is none: "wrong: inaccurate, far off (L2 error 0.93)".
std::string describe_briefly(const Result& result);

}  // namespace fftcheck
