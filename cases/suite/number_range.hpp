// The members of a family of numbers within a range, found one at a time.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace fftcheck {

enum class Family { all, power_of_two, near_power_of_two, smooth, prime, large_prime_factor };
constexpr std::array<std::string_view, 6> enum_names(Family /*tag*/) {
  return {"all", "power-of-two", "near-power-of-two", "smooth", "prime", "large-prime-factor"};
}

// Primes are found by trial division, which stays quick up to here.
inline constexpr std::int64_t max_range_end = std::int64_t{1} << 40;
inline constexpr std::int64_t max_spread = 10'000;
// The largest radix that libraries have; a "large" prime factor is above it.
inline constexpr std::int64_t max_radix = 13;

struct NumberRange {
  Family family = Family::all;
  std::int64_t from = 1, to = 1;  // both included
  std::int64_t step = 1;          // for `all`
  std::int64_t radix = 7;         // for `smooth`: the largest prime factor allowed
  std::int64_t spread = 0;        // take only this many, evenly spaced on a logarithmic scale
};

// The least member that is at least `n`, whatever the spread.
std::optional<std::int64_t> member_from(const NumberRange& range, std::int64_t n);

// Yields the members in rising order. A spread has the first and the last.
class RangeCursor {
 public:
  explicit RangeCursor(const NumberRange& range);

  std::optional<std::int64_t> next();

 private:
  NumberRange range_;  // with a spread, shrunk to its first and last members
  std::int64_t lowest_;
  std::int64_t taken_ = 0;
};

}  // namespace fftcheck
