// Monotonic time, in seconds, which stands still while this process is suspended.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace fftcheck {

// A batch system may stop a whole job and continue it hours later. No deadline should pass
// meanwhile, so while a SuspensionWatch lives, this clock leaves such time out.
struct Clock {
  using duration = std::chrono::steady_clock::duration;
  using time_point = std::chrono::time_point<Clock, duration>;
  static time_point now();
};

// Reads the clock several times a second, so that a long gap between two readings can only mean
// that the process did not run. A program has at most one.
class SuspensionWatch {
 public:
  SuspensionWatch();
  ~SuspensionWatch();

 private:
  std::mutex mutex_;
  std::condition_variable stop_requested_;
  bool stopping_ = false;
  std::thread reader_;
};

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
