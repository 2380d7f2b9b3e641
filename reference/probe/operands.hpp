// The inputs of the probes. They have the same bits on every host.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "cases/probe.hpp"

namespace fftcheck::probe {

// What one work-item reads. In `rounding` and `denormals`, c chooses: 0 adds, and 1 multiplies.
struct Operands {
  double a = 0, b = 0, c = 0;
};

// The input of a sine starts with the N angles 2 pi k / N, brought into (-pi, pi], of each of these
// in turn. They hold the twiddles of every length that divides them.
inline constexpr std::array<std::size_t, 5> twiddle_tables = {65536, 2187, 3125, 2401, 1000};

// The count of an arithmetic probe's operands is a multiple of this.
inline constexpr int arithmetic_work_group = 64;

// They stay within every API's limited ranges, and give no infinity or NaN.
std::vector<Operands> arithmetic_operands(const Probe& probe);

// Small integers, whose products and sums are exact in any order and rounding mode.
std::vector<Operands> integer_operands(std::size_t count);

}  // namespace fftcheck::probe
