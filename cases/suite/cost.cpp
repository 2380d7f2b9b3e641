#include "cases/suite/cost.hpp"

#include <algorithm>
#include <bit>

#include "cases/layout.hpp"
#include "cases/lengths.hpp"

namespace fftcheck {
namespace {

// Libraries that compile kernels for each plan take about this long, and half as long again for
// each further axis.
constexpr std::uint64_t planning_microseconds = 400'000;
// A long double transform takes some 5 ns per point and level; making and comparing a point takes
// as long as eight more levels.
constexpr std::uint64_t point_levels_per_microsecond = 200;
constexpr std::uint64_t levels_for_data = 8;
// Filling and checking buffers, which shows when strides leave wide gaps.
constexpr std::uint64_t bytes_per_microsecond = 1000;

std::uint64_t capped_product(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > max_cost / b ? max_cost : a * b;
}

}  // namespace

std::uint64_t estimated_cost(const Case& c) {
  // Other lengths go through Rader's or Bluestein's algorithm: more kernels, on longer arrays.
  const bool direct = is_smooth(c, 13);
  const auto n = static_cast<std::uint64_t>(points(c));
  const std::uint64_t levels = static_cast<std::uint64_t>(std::bit_width(n - 1)) + levels_for_data;
  const std::uint64_t planning =
      planning_microseconds * (c.shape.size() + 1) / 2 * (direct ? 1 : 2);
  const std::uint64_t transform =
      n * static_cast<std::uint64_t>(c.batch) * levels / point_levels_per_microsecond;
  const std::uint64_t once =
      transform * (direct ? 1 : 4) +
      (data_bytes(c, 0) + data_bytes(c, buffer_count(c) - 1)) / bytes_per_microsecond;
  return capped_product(planning + capped_product(once, static_cast<std::uint64_t>(c.repeat)),
                        c.roundtrip ? 2 : 1);
}

}  // namespace fftcheck
