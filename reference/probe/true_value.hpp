// The true result of one operation, and whether a device's answer is one that its API permits.
#pragma once

#include "reference/probe/operands.hpp"
#include "reference/probe/promise.hpp"

namespace fftcheck::probe {

// The correctly rounded value, and what that lacks. Rounding a long double a second time would now
// and then pick the wrong neighbour in f64.
struct TrueValue {
  Precision precision;
  double nearest;
  long double residual;

  long double error_of(double actual) const;
  // The spacing of `unit` at this value.
  long double ulp(Precision unit) const;
  // The neighbour on the other side of the true value; `nearest` if that is exact.
  double other_neighbour() const;
  double toward_zero() const;
};

// The operation that a probe's kernel applies to these operands.
ProbeKind operation_of(ProbeKind kind, const Operands& operands);

TrueValue true_value(ProbeKind operation, Precision precision, const Operands& operands);

bool permits(const Promise& promise, ProbeKind operation, const Operands& operands,
             const TrueValue& truth, double actual);

}  // namespace fftcheck::probe
