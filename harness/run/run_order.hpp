// Which case runs next.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "harness/run/workload.hpp"

namespace fftcheck {

// Neighbouring lengths often share kernels. Workers that take them at the same moment all compile
// those, where one could have left them in its cache. So each thread works through a stretch of
// its own. Long jobs go first, or one of them would end the run on a single core.
class RunOrder {
 public:
  static constexpr std::size_t jobs_in_view = 4096;

  // With one stretch, the order is the workload's.
  RunOrder(Workload& workload, int stretches) : workload_(workload), stretches_(stretches) {}

  // Nothing once every job has been handed out, to whichever thread. `target` is the one that asks.
  std::optional<Job> next(int thread, std::size_t target = 0);

 private:
  using Jobs = std::deque<Job>;

  Jobs& longest_stretch();
  void refill();

  Workload& workload_;
  Jobs long_jobs_;
  std::vector<Jobs> stretches_;
};

}  // namespace fftcheck
