// Monotonic time, in seconds.
#pragma once

#include <chrono>

namespace fftcheck {

using Clock = std::chrono::steady_clock;
using Deadline = Clock::time_point;

inline Deadline after_seconds(double seconds) {
  return Clock::now() +
         std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  Clock::time_point start_ = Clock::now();
};

}  // namespace fftcheck
