// The arithmetic of transform lengths, which decides the algorithm that a library uses.
#pragma once

#include <cstdint>

#include "cases/case.hpp"

namespace fftcheck {

constexpr bool is_power_of_two(std::int64_t n) { return n > 0 && (n & (n - 1)) == 0; }

// Whether no prime factor exceeds `limit`. Quick for any n.
bool is_smooth(std::int64_t n, std::int64_t limit = 7);

// 1 for n = 1. These take up to sqrt(n) steps.
std::int64_t largest_prime_factor(std::int64_t n);
bool is_prime(std::int64_t n);

// The length of the complex transform behind an axis: n - 1 for DCT-I and n + 1 for DST-I (apart
// from a factor of two), otherwise n.
std::int64_t underlying_length(Kind kind, std::int64_t n);

// The same over all axes of a case, by underlying length.
bool is_smooth(const Case& c, std::int64_t limit = 7);
std::int64_t largest_prime_factor(const Case& c);

enum class LengthFamily { power_of_two, smooth, prime, other };
constexpr std::array<std::string_view, 4> enum_names(LengthFamily /*tag*/) {
  return {"power-of-two", "smooth", "prime", "other"};
}

// `prime` if some axis is a prime above 7; `other` if one merely has such a factor.
LengthFamily length_family(const Case& c);

}  // namespace fftcheck
