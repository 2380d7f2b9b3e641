// The random suite: an endless stream of cases that a seed decides, the same on every platform.
#pragma once

#include <cstdint>
#include <random>

#include "cases/case.hpp"

namespace fftcheck {

// Raise it with any change to what a seed yields, so that no run is resumed across the change.
inline constexpr int random_suite_version = 1;

class RandomSuite {
 public:
  explicit RandomSuite(std::int64_t seed) : engine_(static_cast<std::uint64_t>(seed)) {}

  Case next();

 private:
  std::mt19937_64 engine_;  // the standard fixes its output, unlike that of the distributions
};

}  // namespace fftcheck
