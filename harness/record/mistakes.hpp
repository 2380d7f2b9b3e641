// Input for which no library promises anything, in words for the program's author.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "cases/case.hpp"

namespace fftcheck {

// Both take a packed case and its whole batch.
std::optional<std::string> describe_non_finite(const Case& c, std::span<const double> input);

// Where a halved spectrum is furthest from Hermitian. `share` is from non_hermitian_share().
std::string describe_asymmetry(const Case& c, std::span<const double> input, double share);
std::string how_to_mend_asymmetry(const Case& c);

}  // namespace fftcheck
