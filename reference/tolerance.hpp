// Every bound, with its reasons. docs/verdicts.md has the measurements behind them.
#pragma once

#include "cases/case.hpp"
#include "core/metrics.hpp"
#include "reference/compare.hpp"

namespace fftcheck {

class Tolerance {
 public:
  Tolerance(const Case& step, const Promises& promises);

  // What a healthy library stays within, for an item with this input and reference.
  Bound bound(double input_rms, const Magnitude& reference) const;

  // What the API's own promises would still permit. Error between the two is `imprecise`.
  Bound permitted(double input_rms, const Magnitude& reference) const;

 private:
  double underflow(double input_rms, const Magnitude& reference) const;
  Bound with_peak(double l2, const Magnitude& reference) const;

  double rounding_;    // relative L2 error from rounding to nearest
  double looseness_;   // what directed rounding and a fast sine could add
  double tiny_error_;  // absolute error of one operation near zero
  double noise_peak_;  // the largest of N rounding errors, in units of their RMS
};

}  // namespace fftcheck
