// Reduces the evidence of a wrong output to a sketch of bounded size.
#pragma once

#include "core/sketch.hpp"
#include "reference/evidence.hpp"

namespace fftcheck {

// The evidence must hold values. It takes up to 56 bytes for each of them while it works.
Sketch make_sketch(const Evidence& evidence, int threads);

}  // namespace fftcheck
