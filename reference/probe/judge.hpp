// Judges what a probe's kernel returned, and says in words what is wrong or worth knowing.
#pragma once

#include <span>

#include "core/outcome.hpp"
#include "reference/probe/operands.hpp"
#include "reference/probe/promise.hpp"

namespace fftcheck::probe {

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
