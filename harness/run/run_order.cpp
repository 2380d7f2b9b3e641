#include "harness/run/run_order.hpp"

#include <algorithm>
#include <iterator>

namespace fftcheck {
namespace {

// A job is long if it costs more than this many times the median.
constexpr double long_job_factor = 2.5;

double median_cost(const std::vector<Job>& jobs) {
  std::vector<double> costs;
  costs.reserve(jobs.size());
  for (const Job& job : jobs) costs.push_back(job.cost);
  const auto middle = costs.begin() + std::ssize(costs) / 2;
  std::nth_element(costs.begin(), middle, costs.end());
  return *middle;
}

}  // namespace

std::optional<Job> RunOrder::next(int thread, std::size_t target) {
  if (stretches_.size() == 1) return workload_.next_for(target);
  Jobs& own = stretches_.at(thread);
  if (long_jobs_.empty() && own.empty() && longest_stretch().empty()) refill();
  if (long_jobs_.empty() && own.empty()) {
    Jobs& other = longest_stretch();
    const auto half = other.begin() + std::ssize(other) / 2;
    Jobs taken(std::make_move_iterator(half), std::make_move_iterator(other.end()));
    other.erase(half, other.end());
    own = std::move(taken);
  }
  Jobs& from = long_jobs_.empty() ? own : long_jobs_;
  if (from.empty()) return std::nullopt;
  Job job = std::move(from.front());
  from.pop_front();
  return job;
}

RunOrder::Jobs& RunOrder::longest_stretch() {
  return *std::max_element(stretches_.begin(), stretches_.end(),
                           [](const Jobs& a, const Jobs& b) { return a.size() < b.size(); });
}

void RunOrder::refill() {
  std::vector<Job> jobs;
  while (jobs.size() < jobs_in_view) {
    auto job = workload_.next();
    if (!job) break;
    jobs.push_back(std::move(*job));
  }
  if (jobs.empty()) return;
  const double long_cost = long_job_factor * median_cost(jobs);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    Jobs& to =
        jobs[i].cost > long_cost ? long_jobs_ : stretches_[i * stretches_.size() / jobs.size()];
    to.push_back(std::move(jobs[i]));
  }
  // Stable, so that the variants of one problem stay together and share its reference.
  std::stable_sort(long_jobs_.begin(), long_jobs_.end(),
                   [](const Job& a, const Job& b) { return a.cost > b.cost; });
}

}  // namespace fftcheck
