// Every bound, with its reasons. docs/verdicts.md has the measurements behind them.
#pragma once

#include <optional>

#include "cases/case.hpp"
#include "core/metrics.hpp"
#include "reference/accuracy/compare.hpp"

namespace fftcheck {

// The sizes of one batch item that its bound depends on.
struct ItemScale {
  double input_rms = 0;
  Magnitude reference;

  // Of the complex transform that computes this real item and its partner at once.
  ItemScale paired_with(const ItemScale& partner) const;
};

// The other item of a pair, if the library pairs the items of this step and there is one.
std::optional<std::int64_t> partner_of(const Case& step, const Promises& promises,
                                       std::int64_t item);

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
