#include "cases/lengths.hpp"

#include <algorithm>

namespace fftcheck {

bool is_smooth(std::int64_t n, std::int64_t limit) {
  for (std::int64_t p = 2; p <= limit && n > limit; ++p) {
    while (n % p == 0) n /= p;
  }
  return n <= limit;
}

std::int64_t largest_prime_factor(std::int64_t n) {
  for (std::int64_t p = 2; p * p <= n; p += p == 2 ? 1 : 2) {
    while (n % p == 0 && n > p) n /= p;
  }
  return n;
}

bool is_prime(std::int64_t n) {
  for (std::int64_t p = 2; p * p <= n; p += p == 2 ? 1 : 2) {
    if (n % p == 0) return false;
  }
  return n > 1;
}

std::int64_t underlying_length(Kind kind, std::int64_t n) {
  return kind == Kind::dct1 ? n - 1 : kind == Kind::dst1 ? n + 1 : n;
}

bool is_smooth(const Case& c, std::int64_t limit) {
  return std::all_of(c.shape.begin(), c.shape.end(),
                     [&](auto n) { return is_smooth(underlying_length(c.kind, n), limit); });
}

std::int64_t largest_prime_factor(const Case& c) {
  std::int64_t largest = 1;
  for (const auto n : c.shape) {
    largest = std::max(largest, largest_prime_factor(underlying_length(c.kind, n)));
  }
  return largest;
}

LengthFamily length_family(const Case& c) {
  if (is_smooth(c, 2)) return LengthFamily::power_of_two;
  if (is_smooth(c)) return LengthFamily::smooth;
  const bool prime = std::any_of(c.shape.begin(), c.shape.end(), [&](auto n) {
    return underlying_length(c.kind, n) > 7 && is_prime(underlying_length(c.kind, n));
  });
  return prime ? LengthFamily::prime : LengthFamily::other;
}

}  // namespace fftcheck
