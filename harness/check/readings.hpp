// The ways to read two saved arrays as the input and the output of one transform. A reading changes
// no value: it only says which numbers pair up, and which axes there are.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cases/npy/npy.hpp"

namespace fftcheck {

struct HeldArray {
  Shape shape;
  bool complex = false;
  std::span<const double> values;  // row-major, components interleaved
};

// Both arrays have the same number of axes, from 1 to max_rank.
struct Reading {
  HeldArray input, output;
  Precision precision = Precision::f32;
  std::vector<std::string> notes;  // how it differs from the files, in sentences
};

// The plainest comes first. They point into the arrays. Throws UsageError if only the number of
// axes is in the way.
std::vector<Reading> readings_of(const NpyArray& input, const NpyArray& output,
                                 Precision precision);

}  // namespace fftcheck
