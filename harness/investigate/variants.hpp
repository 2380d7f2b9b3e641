// The cases next to a given one: those that differ in one factor, and those that are smaller.
#pragma once

#include <string>
#include <vector>

#include "cases/case.hpp"

namespace fftcheck {

struct Variant {
  std::string factor;
  std::string change;
  Case c;
};

// Those most likely to matter come first. All are valid.
std::vector<Variant> one_factor_variants(const Case& c);

// Valid cases with fewer options or elements, the boldest steps first.
std::vector<Case> smaller_cases(const Case& c);

}  // namespace fftcheck
