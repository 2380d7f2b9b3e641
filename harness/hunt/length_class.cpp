#include "harness/hunt/length_class.hpp"

#include <algorithm>
#include <vector>

#include "cases/lengths.hpp"

namespace fftcheck::hunt {
namespace {

const std::vector<std::int64_t>& smooth_members(LengthClass sort) {
  static const auto lists = [] {
    std::vector<std::int64_t> all = {1};
    for (const std::int64_t factor : {2, 3, 5, 7, 11, 13}) {
      for (std::size_t i = 0; i < all.size(); ++i) {
        if (all[i] * factor <= longest_length) all.push_back(all[i] * factor);
      }
    }
    std::sort(all.begin(), all.end());
    std::array<std::vector<std::int64_t>, length_classes> by_class;
    for (const auto n : all) by_class.at(static_cast<std::size_t>(class_of(n))).push_back(n);
    return by_class;
  }();
  return lists.at(static_cast<std::size_t>(sort));
}

}  // namespace

LengthClass class_of(std::int64_t n) {
  using enum LengthClass;
  const bool even = n % 2 == 0;
  if (is_power_of_two(n)) return power_of_two;
  if (fftcheck::is_smooth(n, 3)) return even ? even_3 : odd_3;
  if (fftcheck::is_smooth(n, 5)) return even ? even_5 : odd_5;
  if (fftcheck::is_smooth(n, 7)) return even ? even_7 : odd_7;
  if (fftcheck::is_smooth(n, 13)) return even ? even_13 : odd_13;
  return even ? rough_even : is_prime(n) ? prime : rough_odd;
}

std::optional<std::int64_t> member_of(LengthClass sort, std::int64_t n, int direction) {
  if (!is_smooth(sort)) {
    for (; n >= 1 && n <= longest_length; n += direction) {
      if (class_of(n) == sort) return n;
    }
    return std::nullopt;
  }
  const auto& members = smooth_members(sort);
  const auto above = std::lower_bound(members.begin(), members.end(), direction > 0 ? n : n + 1);
  if (above == (direction > 0 ? members.end() : members.begin())) return std::nullopt;
  return direction > 0 ? *above : above[-1];
}

}  // namespace fftcheck::hunt
