#include "harness/run/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/os/system.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace fftcheck {
namespace {

// The summary groups the rest.
constexpr std::uint64_t failures_shown_live = 20;

void show(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

Progress::Progress(std::uint64_t total, double total_cost, std::optional<double> budget,
                   bool strict)
    : total_(total),
      cost_left_(total_cost),
      budget_(budget),
      strict_(strict),
      columns_(os::terminal_columns(stderr)),
      ticker_([this] {
        // A log gets a line even while a case hangs, since CI systems end a job that stays silent.
        const auto interval = std::chrono::milliseconds(columns_ ? 200 : 10'000);
        std::unique_lock lock(mutex_);
        while (!stop_requested_.wait_for(lock, interval, [&] { return stopping_; })) {
          const std::string line = status();
          clear_line();
          drawn_ = columns_ ? std::min<std::size_t>(line.size(), *columns_ - 1) : 0;
          show(columns_ ? line.substr(0, drawn_) : line + '\n');
        }
        clear_line();
      }) {}

Progress::~Progress() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  stop_requested_.notify_all();
  ticker_.join();
}

void Progress::clear_line() {
  if (drawn_ > 0) show('\r' + std::string(std::exchange(drawn_, 0), ' ') + '\r');
}

std::string Progress::status() const {
  const double elapsed = watch_.seconds();
  std::optional<double> left;
  // What follows the last case, such as timing them all again, has no estimate.
  if (done_ < total_ && cost_done_ > 0) left = std::max(0.0, cost_left_) * elapsed / cost_done_;
  if (budget_) left = std::min(left.value_or(*budget_), std::max(0.0, *budget_ - elapsed));
  return fmt::format(
      "{}{} done, {}, {} so far{}", done_, total_ > 0 ? fmt::format("/{}", total_) : "",
      findings_.empty() ? fmt::format("{} failed", failed_) : findings_, format_duration(elapsed),
      left ? fmt::format(", about {} left", format_duration(std::max(1.0, *left))) : "");
}

void Progress::finished(const TargetKey& key, const Result& result, double cost) {
  std::unique_lock lock(mutex_);
  ++done_;
  cost_left_ -= cost;
  cost_done_ += cost;
  if (!findings_.empty() || !fails_run(result, strict_) || ++failed_ > failures_shown_live) return;
  lock.unlock();
  note(fmt::format("[{}] {}: {} ({})", format_duration(watch_.seconds()), name_of(result.outcome),
                   result.name, label(key)));
}

void Progress::skipped(double cost) {
  const std::lock_guard lock(mutex_);
  ++done_;
  cost_left_ -= cost;
}

void Progress::set_findings(std::string words) {
  const std::lock_guard lock(mutex_);
  findings_ = std::move(words);
}

void Progress::note(const std::string& line) {
  const std::lock_guard lock(mutex_);
  clear_line();
  show(without_ci_commands(one_line(line)) + '\n');
}

}  // namespace fftcheck
