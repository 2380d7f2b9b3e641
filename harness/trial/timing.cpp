#include "harness/trial/timing.hpp"

#include <algorithm>

#include "cases/layout.hpp"
#include "cases/step.hpp"
#include "core/clock.hpp"
#include "harness/trial/step_run.hpp"

namespace fftcheck {
namespace {

// A GPU's clocks take this long to rise from idle.
constexpr double seconds_to_wake = 0.1;
constexpr double seconds_to_warm = 0.005;
constexpr double burst_seconds = 0.02;
constexpr std::size_t least_executions = 5, most_executions = 500;

}  // namespace

double time_plan(WorkerClient& worker, const Case& c, double warm_up) {
  const auto execute = [&] {
    const double forward = worker.execute(0);
    return c.roundtrip ? forward + worker.execute(1) : forward;
  };
  for (const Stopwatch watch; watch.seconds() < warm_up;) execute();
  std::vector<double> seconds;
  for (const Stopwatch watch;
       seconds.size() < most_executions &&
       (seconds.size() < least_executions || watch.seconds() < burst_seconds);)
    seconds.push_back(execute());
  // The lower quartile. Cold caches and other processes only ever add time, so it is steadier than
  // the median, and unlike the minimum it does not rest on one reading of a coarse timer.
  std::sort(seconds.begin(), seconds.end());
  return seconds[seconds.size() / 4] / static_cast<double>(runs_at_once(c));
}

double time_case(WorkerClient& worker, const Case& c, const TrialSettings& settings,
                 bool was_idle) {
  worker.set_timeout(timeout_for(c, settings.timeout));
  worker.begin_plan(c, {});
  worker.finish_plan(c);
  // Fresh memory may hold subnormal numbers, which are slow on a CPU, or pages that do not exist
  // yet. NaNs take the usual time, and stay what they are however often they are transformed.
  const CaseSplit pieces(c, settings.host_bytes);
  for (int set = 0; set < set_count(c); ++set) {
    if (set_count(c) > 1) worker.rebind(set);
    poison_buffers(worker, pieces, Step(c), 1);
  }
  const double seconds = time_plan(worker, c, was_idle ? seconds_to_wake : seconds_to_warm);
  worker.release();
  return seconds;
}

}  // namespace fftcheck
