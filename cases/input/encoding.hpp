// Values to and from the bits of a precision. Every such value is exactly a double.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "cases/precision.hpp"

namespace fftcheck {

// To nearest, ties to even, in one step: going through float would round twice.
double round_to(Precision precision, double value);
void round_all(Precision precision, std::span<double> values);

double decode_half(std::uint16_t bits);

// `count` scalars that lie side by side. encode() takes values that are already rounded.
void encode(Precision precision, const double* values, std::size_t count, std::byte* bytes);
void decode(Precision precision, const std::byte* bytes, std::size_t count, double* values);

}  // namespace fftcheck
