#include "core/clock.hpp"

namespace fftcheck {
namespace {

constexpr std::chrono::milliseconds reading_interval{50};
// Several intervals, so that a busy machine is not taken for a suspended one.
constexpr std::chrono::milliseconds longest_gap_while_running{400};

struct ClockState {
  std::mutex mutex;
  bool watched = false;
  Clock::duration last_reading{}, suspended{};
} clock_state;

void set_watched(bool watched) {
  Clock::now();
  const std::lock_guard lock(clock_state.mutex);
  clock_state.watched = watched;
}

}  // namespace

// Whichever thread wakes first finds the gap, so none can see a deadline pass because of it.
Clock::time_point Clock::now() {
  const std::lock_guard lock(clock_state.mutex);
  const duration reading = std::chrono::steady_clock::now().time_since_epoch();
  const duration gap = reading - clock_state.last_reading;
  if (clock_state.watched && gap > longest_gap_while_running)
    clock_state.suspended += gap - reading_interval;
  clock_state.last_reading = reading;
  return time_point(reading - clock_state.suspended);
}

SuspensionWatch::SuspensionWatch()
    : reader_([this] {
        std::unique_lock lock(mutex_);
        while (!stop_requested_.wait_for(lock, reading_interval, [&] { return stopping_; }))
          Clock::now();
      }) {
  set_watched(true);
}

SuspensionWatch::~SuspensionWatch() {
  set_watched(false);
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  stop_requested_.notify_all();
  reader_.join();
}

}  // namespace fftcheck
