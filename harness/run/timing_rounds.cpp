#include "harness/run/timing_rounds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/text.hpp"
#include "harness/trial/timing.hpp"

namespace fftcheck {
namespace {

constexpr std::size_t timing_rounds = 5;
// A GPU's clocks take this long to rise from idle.
constexpr double seconds_to_wake = 0.1;
constexpr double seconds_to_warm = 0.005;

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

void time_in_rounds(std::vector<TimedCase>& group, const Target& target,
                    const TrialSettings& settings, Admission& admission) {
  for (std::size_t round = 0; round < timing_rounds; ++round) {
    std::shared_ptr<WorkerClient> worker;
    for (std::size_t i = 0; i < group.size(); ++i) {
      // Each round begins with another case, so that none is always the first on a cold device.
      TimedCase& timed = group[(i + round * group.size() / timing_rounds) % group.size()];
      if (timed.seconds.size() < round) continue;
      const Admission::Ticket alone(admission, timed.room);
      const auto give_up = [&](std::string_view why) {
        worker.reset();
        std::string& message = timed.result.message;
        message +=
            fmt::format("{}the noise in its time is unknown, since timing it again failed: {}",
                        message.empty() ? "" : "; ", why);
      };
      try {
        const double warm_up = worker ? seconds_to_warm : seconds_to_wake;
        if (!worker) worker = start_worker(target, settings.timeout);
        timed.seconds.push_back(time_case(*worker, timed.c, settings, warm_up));
      } catch (const WorkerFailure& failure) {
        give_up(failure.what());
      } catch (const std::bad_alloc&) {
        give_up("fftcheck ran out of memory");
      }
      // Its exit would disturb another back end that is being timed on this device.
      if (i + 1 == group.size()) worker.reset();
    }
  }
  for (TimedCase& timed : group) {
    if (timed.seconds.size() == timing_rounds) conclude_timing(timed);
  }
  share_noise(group);
}

}  // namespace fftcheck
