// Compares a few elements of an output with those of each convention. That can rule a convention
// out, and say which look nearest. It can never let one pass.
#pragma once

#include <span>
#include <vector>

#include "harness/check/readings.hpp"

namespace fftcheck {

struct Screened {
  bool may_fit = false;  // no sample is further off than the bounds could allow
  // The worst sample's error over the output's peak. All that are down at rounding are equal.
  double error = 0;
  // From 0 to 0.5. It stays small if only some samples are off, or if they are scaled,
  // conjugated or moved.
  double unlikeness = 0;
};

// One for each of the conventions, which come from conventions_for().
std::vector<Screened> screen(std::span<const Case> conventions, const Reading& reading);

}  // namespace fftcheck
