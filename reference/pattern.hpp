// Names the pattern of a wrong output. A pattern is named only if it accounts for every element.
#pragma once

#include "core/metrics.hpp"
#include "reference/evidence.hpp"

namespace fftcheck {

Pattern no_pattern();
Pattern find_pattern(const Evidence& evidence);

}  // namespace fftcheck
