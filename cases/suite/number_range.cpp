#include "cases/suite/number_range.hpp"

#include <algorithm>
#include <bit>

#include "cases/lengths.hpp"

namespace fftcheck {
namespace {

std::int64_t power_of_two_from(std::int64_t n) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(n)));
}

// 3, 5, 7, 9, 15, 17, 31, 33...
std::int64_t neighbour_from(std::int64_t n) {
  const auto power = power_of_two_from(std::max<std::int64_t>(n - 1, 4));
  return power - 1 >= n ? power - 1 : power + 1;
}

// Smooth numbers thin out quickly, so they are built from their factors instead of searched for.
std::int64_t smooth_from(std::int64_t n, std::int64_t radix) {
  if (radix <= 2) return power_of_two_from(n);
  if (!is_prime(radix)) return smooth_from(n, radix - 1);
  std::int64_t least = smooth_from(n, radix - 1);
  for (std::int64_t power = radix; power < least; power *= radix) {
    least = std::min(least, power * smooth_from((n + power - 1) / power, radix - 1));
  }
  return least;
}

std::int64_t family_member_from(const NumberRange& range, std::int64_t n) {
  switch (range.family) {
    case Family::all: return n + (range.step - (n - range.from) % range.step) % range.step;
    case Family::power_of_two: return power_of_two_from(n);
    case Family::near_power_of_two: return neighbour_from(n);
    case Family::smooth: return smooth_from(std::max<std::int64_t>(n, 1), range.radix);
    case Family::prime:
      while (!is_prime(n)) ++n;
      return n;
    default:
      while (is_smooth(n, max_radix) || is_prime(n)) ++n;
      return n;
  }
}

std::int64_t last_member(const NumberRange& range) {
  std::int64_t low = range.from, high = range.to;
  while (low < high) {
    const auto middle = high - (high - low) / 2;
    if (const auto member = member_from(range, middle)) {
      low = *member;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

// A logarithm in fixed point that is straight between powers of two, and its inverse. Integers
// give the same spread on every platform, which std::log would not.
constexpr int fraction_bits = 40;
constexpr std::int64_t fixed_one = std::int64_t{1} << fraction_bits;

std::int64_t rough_log(std::int64_t n) {
  const int whole = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(n))) - 1;
  return (whole - 1) * fixed_one + (n << (fraction_bits - whole));
}

std::int64_t rough_exp(std::int64_t log) {
  return (fixed_one + log % fixed_one) >> (fraction_bits - log / fixed_one);
}

}  // namespace

std::optional<std::int64_t> member_from(const NumberRange& range, std::int64_t n) {
  if (n > range.to) return std::nullopt;
  const auto member = family_member_from(range, std::max(n, range.from));
  return member <= range.to ? std::optional(member) : std::nullopt;
}

RangeCursor::RangeCursor(const NumberRange& range) : range_(range), lowest_(range.from) {
  const auto first = range.spread > 0 ? member_from(range, range.from) : std::nullopt;
  if (!first) return;
  range_.from = *first;
  range_.to = last_member(range_);
}

std::optional<std::int64_t> RangeCursor::next() {
  if (range_.spread > 0 && taken_ > 0) {
    if (taken_ >= range_.spread) return std::nullopt;
    const auto low = rough_log(std::max<std::int64_t>(range_.from, 1));
    const auto high = rough_log(std::max<std::int64_t>(range_.to, 1));
    lowest_ = std::max(lowest_, rough_exp(low + (high - low) * taken_ / (range_.spread - 1)));
  }
  const auto member = member_from(range_, lowest_);
  if (member) {
    lowest_ = *member + 1;
    ++taken_;
  }
  return member;
}

}  // namespace fftcheck
