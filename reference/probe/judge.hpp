// Judges what a probe's kernel returned, and says in words what is wrong or worth knowing.
#pragma once

#include <span>

#include "core/outcome.hpp"
#include "reference/probe/operands.hpp"
#include "reference/probe/promise.hpp"

namespace fftcheck::probe {

// The true result of one operation, and whether a device's answer is one that its API permits.
//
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

struct Judgement {
  std::optional<Finding> finding;
  std::string message;  // with no finding, a note or nothing
  // For a sine with an absolute bound or none, in units of 2^-24: near its zeros, its error in
  // true ULP would be vast and mean nothing.
  double max_ulp = 0;
  double mean_ulp = 0;
};

Judgement judge_arithmetic(const Probe& probe, const Profile& profile,
                           std::span<const Operands> operands, std::span<const double> actual);

// For saxpy and dot on integer_operands(), where only the exact answer is right.
Judgement judge_swept(const Probe& probe, std::span<const Operands> operands,
                      std::span<const double> actual);

}  // namespace fftcheck::probe
