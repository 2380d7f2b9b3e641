// The arithmetic behind exact_transform(): FFTW in long double where that is wide enough, and
// otherwise pairs of doubles.
#pragma once

#include <memory>

#include "reference/transform.hpp"

namespace fftcheck {

class ReferencePlan {
 public:
  ReferencePlan() = default;
  ReferencePlan(const ReferencePlan&) = delete;
  ReferencePlan& operator=(const ReferencePlan&) = delete;
  virtual ~ReferencePlan() = default;

  // Transforms whole items into the parts of an Exact; `low` may be null. Several threads may call
  // it at once.
  virtual void execute(std::span<const double> items, double* high, double* low) const = 0;
};

struct Engine {
  ReferenceInfo info;
  // `threads` work inside each item.
  std::unique_ptr<ReferencePlan> (*plan)(const Case& step, int threads);
  // The memory for tables and buffers, beside two wide copies of an item.
  double (*planner_bytes)(const Case& step);
};

// Null on a platform that is built without it.
const Engine* long_double_engine();
const Engine& double_double_engine();

// The one that FFTCHECK_REFERENCE names, or else the first of those two that there is.
const Engine& reference_engine();

Exact exact_transform(const Engine& engine, const Case& step, std::span<const double> input,
                      int threads);

}  // namespace fftcheck
