// The floating-point formats under test.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "core/enum_names.hpp"

namespace fftcheck {

enum class Precision { f16, bf16, f32, f64 };
constexpr std::array<std::string_view, 4> enum_names(Precision /*tag*/) {
  return {"f16", "bf16", "f32", "f64"};
}

struct FloatFormat {
  std::size_t bytes;
  int digits;        // of the significand, with the hidden bit
  int min_exponent;  // the smallest normal number is 2^min_exponent
  int max_exponent;
  double unit_roundoff;  // 2^-digits
};

constexpr FloatFormat format_of(Precision precision) {
  switch (precision) {
    case Precision::f16: return {2, 11, -14, 15, 0x1p-11};
    case Precision::bf16: return {2, 8, -126, 127, 0x1p-8};
    case Precision::f32: return {4, 24, -126, 127, 0x1p-24};
    default: return {8, 53, -1022, 1023, 0x1p-53};
  }
}

constexpr bool is_half(Precision precision) { return format_of(precision).bytes == 2; }

}  // namespace fftcheck
