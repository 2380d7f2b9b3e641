#include "cases/input/encoding.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace fftcheck {
namespace {

std::uint16_t encode_half(double value) {
  const unsigned sign = std::signbit(value) ? 0x8000 : 0;
  const double size = std::abs(value);
  if (!std::isfinite(size))
    return static_cast<std::uint16_t>(std::isnan(size) ? 0x7e00 : sign | 0x7c00);
  if (size < 0x1p-14)
    return static_cast<std::uint16_t>(sign | static_cast<unsigned>(size * 0x1p24));
  const auto bits = std::bit_cast<std::uint64_t>(size);
  return static_cast<std::uint16_t>(sign | ((bits >> 42) - (std::uint64_t{1023 - 15} << 10)));
}

template <class Stored, class Convert>
void encode_as(const double* values, std::size_t count, std::byte* bytes, Convert convert) {
  for (std::size_t i = 0; i < count; ++i) {
    const Stored stored = convert(values[i]);
    std::memcpy(bytes + i * sizeof stored, &stored, sizeof stored);
  }
}

template <class Stored, class Convert>
void decode_as(const std::byte* bytes, std::size_t count, double* values, Convert convert) {
  for (std::size_t i = 0; i < count; ++i) {
    Stored stored;
    std::memcpy(&stored, bytes + i * sizeof stored, sizeof stored);
    values[i] = convert(stored);
  }
}

}  // namespace

double round_to(Precision precision, double value) {
  if (precision == Precision::f64) return value;
  if (precision == Precision::f32) return static_cast<float>(value);
  if (value == 0 || !std::isfinite(value)) return value;
  const auto format = format_of(precision);
  const int last_place = std::max(std::ilogb(value), format.min_exponent) - (format.digits - 1);
  const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -last_place)), last_place);
  const bool overflows = rounded != 0 && std::ilogb(rounded) > format.max_exponent;
  return overflows ? std::copysign(std::numeric_limits<double>::infinity(), value) : rounded;
}

void round_all(Precision precision, std::span<double> values) {
  if (precision == Precision::f32) {
    for (double& value : values) value = static_cast<float>(value);
  } else if (precision != Precision::f64) {
    for (double& value : values) value = round_to(precision, value);
  }
}

double decode_half(std::uint16_t bits) {
  const std::uint64_t size = bits & 0x7fffU;
  double value = std::bit_cast<double>((size + (std::uint64_t{1023 - 15} << 10)) << 42);
  if (size < 0x400) value = static_cast<double>(size) * 0x1p-24;
  if (size == 0x7c00) value = std::numeric_limits<double>::infinity();
  if (size > 0x7c00) value = std::numeric_limits<double>::quiet_NaN();
  return (bits & 0x8000U) != 0 ? -value : value;
}

void encode(Precision precision, const double* values, std::size_t count, std::byte* bytes) {
  switch (precision) {
    case Precision::f16: return encode_as<std::uint16_t>(values, count, bytes, encode_half);
    case Precision::bf16:
      return encode_as<std::uint16_t>(values, count, bytes, [](double value) {
        return static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(static_cast<float>(value)) >>
                                          16);
      });
    case Precision::f32:
      return encode_as<float>(values, count, bytes,
                              [](double value) { return static_cast<float>(value); });
    case Precision::f64: std::memcpy(bytes, values, count * sizeof(double));
  }
}

void decode(Precision precision, const std::byte* bytes, std::size_t count, double* values) {
  switch (precision) {
    case Precision::f16: return decode_as<std::uint16_t>(bytes, count, values, decode_half);
    case Precision::bf16:
      return decode_as<std::uint16_t>(bytes, count, values, [](std::uint32_t bits) {
        return std::bit_cast<float>(bits << 16);
      });
    case Precision::f32:
      return decode_as<float>(bytes, count, values, [](float value) { return value; });
    case Precision::f64: std::memcpy(values, bytes, count * sizeof(double));
  }
}

}  // namespace fftcheck
