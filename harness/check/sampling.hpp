// A few elements of the output of many conventions at once, each as a plain sum over the input.
//
// Every transform is a product of one matrix for each axis. So an element is the input with one row
// of each matrix summed into it, and conventions that treat the longest axes alike share that work.
// This is in plain double, and only ever decides which conventions the reference gets to see.
#pragma once

#include <complex>
#include <span>
#include <vector>

#include "cases/input/position.hpp"
#include "harness/check/readings.hpp"

namespace fftcheck {

// One list for each convention, with its output at each of `places`. The conventions must have
// `array` and `axes`, as those of conventions_for() do.
std::vector<std::vector<std::complex<double>>> sample_outputs(std::span<const Case> conventions,
                                                              const HeldArray& input,
                                                              std::span<const Position> places);

}  // namespace fftcheck
