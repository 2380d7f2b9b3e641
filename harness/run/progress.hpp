// How far a run is: one line that is redrawn on a terminal, and plain lines in a log.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/clock.hpp"
#include "reports/store/result.hpp"

namespace fftcheck {

class Progress {
 public:
  // `total` and `total_cost` count every case once for each target; 0 where there is no end.
  Progress(std::uint64_t total, double total_cost, std::optional<double> budget, bool strict);
  ~Progress();

  void finished(const TargetKey& key, const Result& result, double cost);
  // Settled before this attempt, or never to be run.
  void skipped(double cost);
  void note(const std::string& line);
  // Words for the status line, such as "12 paths, 1 fault". Whoever gives them also tells of
  // failures.
  void set_findings(std::string words);

 private:
  std::string status() const;
  void clear_line();

  std::uint64_t total_;
  double cost_left_;
  std::optional<double> budget_;
  bool strict_;
  std::optional<int> columns_;
  Stopwatch watch_;

  std::mutex mutex_;
  std::condition_variable stop_requested_;
  bool stopping_ = false;
  std::uint64_t done_ = 0, failed_ = 0;
  double cost_done_ = 0;
  std::string findings_;
  std::size_t drawn_ = 0;
  std::thread ticker_;  // last, so that it starts when the rest is ready
};

}  // namespace fftcheck
