#include "reports/analysis/speed.hpp"

#include <algorithm>
#include <cmath>

namespace fftcheck {
namespace {

// Each noise is estimated from only a few rounds, and a run has hundreds of cases.
constexpr double noise_multiple = 4;
// Between two runs a machine drifts further than it does within one, and no round sees that.
constexpr double least_time_ratio = 1.1;
// A GPU's timer ticks about twice in a microsecond, and its reading includes the host's launch.
constexpr double least_seconds = 2e-6;
// For a time from a single burst in one process.
constexpr double assumed_noise = 0.07;

}  // namespace

std::optional<Timing> timing_of(const Result& result) {
  const double seconds = result.execute_seconds.value_or(0);
  if (result.outcome != Outcome::pass || !result.timed || !(seconds > 1e-12 && seconds < 1e12))
    return std::nullopt;
  const double noise = result.execute_noise.value_or(-1);
  return Timing{static_cast<float>(seconds),
                static_cast<float>(noise >= 0 ? std::min(noise, 1.0) : assumed_noise), noise >= 0,
                result.settings.contains(second_case_setting)};
}

std::optional<TimeChange> compare_times(const std::optional<Timing>& before,
                                        const std::optional<Timing>& after) {
  if (!before || !after || before->of_second_case != after->of_second_case) return std::nullopt;
  const double by_noise = std::exp(noise_multiple * std::hypot(before->noise, after->noise));
  const double by_timer = 1 + least_seconds / std::min(before->seconds, after->seconds);
  return TimeChange{before->seconds, after->seconds,
                    std::max({least_time_ratio, by_noise, by_timer})};
}

Pace TimeChange::pace() const {
  if (after > before * threshold) return Pace::slower;
  return before > after * threshold ? Pace::faster : Pace::same;
}

}  // namespace fftcheck
