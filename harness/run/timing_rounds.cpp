#include "harness/run/timing_rounds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/text.hpp"

namespace fftcheck {
namespace {

constexpr std::size_t timing_rounds = 5;

// The standard deviation, relative to the mean. It leaves the slowest round out: one disturbed
// round does not move the median, so it should not hide a change in the median either.
double noise_among(const std::vector<double>& sorted) {
  const auto count = static_cast<double>(sorted.size() - 1);
  const double mean = std::accumulate(sorted.begin(), sorted.end() - 1, 0.0) / count;
  double squares = 0;
  for (auto each = sorted.begin(); each != sorted.end() - 1; ++each)
    squares += (*each - mean) * (*each - mean);
  return mean > 0 ? std::sqrt(squares / (count - 1)) / mean : 0;
}

void conclude_timing(TimedCase& timed) {
  std::vector<std::string> figures;
  figures.reserve(timed.seconds.size());
  for (const double each : timed.seconds) figures.push_back(fmt::format("{:.4g}", each));
  timed.result.settings["seconds_in_each_round"] = join(figures, " ");
  std::sort(timed.seconds.begin(), timed.seconds.end());
  timed.result.execute_seconds = timed.seconds[timed.seconds.size() / 2];
  timed.result.execute_noise = noise_among(timed.seconds);
}

// Five rounds agree by luck now and then, even on a busy machine. So no case counts as quieter than
// the median of its group. Brief cases are left out of that, since most of their noise is the
// launch.
void share_noise(std::vector<TimedCase>& group) {
  constexpr double brief_seconds = 100e-6;
  std::vector<double> noises;
  for (const TimedCase& timed : group) {
    if (timed.result.execute_noise && timed.result.execute_seconds >= brief_seconds)
      noises.push_back(*timed.result.execute_noise);
  }
  if (noises.empty()) return;
  std::sort(noises.begin(), noises.end());
  const double usual = noises[(noises.size() - 1) / 2];
  for (TimedCase& timed : group) {
    if (auto& noise = timed.result.execute_noise) noise = std::max(*noise, usual);
  }
}

}  // namespace

double seconds_per_round(const Result& result) {
  return result.plan_seconds.value_or(0) + 6 * result.execute_seconds.value_or(0) + 0.03;
}

void time_in_rounds(std::vector<TimedCase>& group, Target& target, const TrialSettings& settings,
                    Admission& admission, const TimingFailed& look_into) {
  for (std::size_t round = 0; round < timing_rounds && !group.empty(); ++round) {
    CaseRunner runner(target, settings);
    for (std::size_t i = 0; i < group.size(); ++i) {
      // Each round begins with another case, so that none is always the first on a cold device.
      TimedCase& timed = group[(i + round * group.size() / timing_rounds) % group.size()];
      if (timed.seconds.size() < round) continue;
      {
        const Admission::Ticket alone(admission, timed.room);
        const Result attempt = runner.time(timed.c);
        if (attempt.outcome == Outcome::pass)
          timed.seconds.push_back(attempt.execute_seconds.value());
        timed.result = decide_after_timing(std::move(timed.result), attempt);
        // Its exit would disturb another back end that is being timed on this device.
        if (i + 1 == group.size()) runner.restart();
      }
      if (is_failure(timed.result.outcome) && !look_into(runner, timed)) return;
    }
  }
  for (TimedCase& timed : group) {
    if (timed.seconds.size() == timing_rounds) conclude_timing(timed);
  }
  share_noise(group);
}

}  // namespace fftcheck
