// Sorts numbers as planners do: by their largest prime factor, and by whether they are even. Within
// one class, a library mostly changes its choice only where some size is passed.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace fftcheck::hunt {

// The classes with the most members come first.
enum class LengthClass {
  rough_even,
  rough_odd,
  prime,
  even_13,
  odd_13,
  even_7,
  odd_7,
  even_5,
  odd_5,
  even_3,
  odd_3,
  power_of_two
};
inline constexpr int length_classes = 12;

inline constexpr std::int64_t longest_length = std::int64_t{1} << 27;

// Whether its members have no prime factor above 13.
constexpr bool is_smooth(LengthClass sort) { return sort > LengthClass::prime; }

LengthClass class_of(std::int64_t n);

// The first member from `n` on, going up if `direction` is 1 and down if it is -1.
std::optional<std::int64_t> member_of(LengthClass sort, std::int64_t n, int direction);

}  // namespace fftcheck::hunt
