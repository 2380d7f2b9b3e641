// Judges an output that another program computed, with no library at hand to run again.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/metrics.hpp"
#include "harness/trial/outcome.hpp"

namespace fftcheck {

// The evidence before anything is compared: the case's name, the reference and the input's hash.
CaseEvidence evidence_about(const Case& c, std::span<const double> input);

// Both arrays hold whole batch items, packed and row-major.
CaseEvidence examine_arrays(const Case& c, const Promises& promises, std::optional<double> max_ulp,
                            std::span<const double> input, std::vector<double> output,
                            bool input_modified = false);

}  // namespace fftcheck
