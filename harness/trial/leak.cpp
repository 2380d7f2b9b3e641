#include "harness/trial/leak.hpp"

#include <algorithm>

namespace fftcheck {

Growth growth_of(std::span<const std::int64_t> in_use) {
  const std::size_t length = in_use.size() / 4;
  // The lowest, since a driver's threads may free their memory a moment late.
  const auto floor_of = [&](std::size_t quarter) {
    return std::ranges::min(in_use.last(4 * length).subspan(quarter * length, length));
  };
  const auto plans = static_cast<std::int64_t>(length);
  // A cache may have been full by the last quarter, which has one step fewer to show that.
  const std::int64_t at_end = (in_use.back() - floor_of(3)) * plans / (plans - 1);
  return {std::min({floor_of(1) - floor_of(0), floor_of(2) - floor_of(1), floor_of(3) - floor_of(2),
                    at_end}),
          plans};
}

}  // namespace fftcheck
