#include "harness/run/run_order.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

namespace fftcheck {
namespace {

using testing::ElementsAre;

class JobsOfCost : public Workload {
 public:
  explicit JobsOfCost(std::vector<double> costs) : costs_(std::move(costs)) {}

  std::optional<Job> next() override {
    if (handed_ == costs_.size()) return std::nullopt;
    const std::size_t index = handed_++;
    return Job{index, "", Case{}, costs_[index]};
  }
  Size size_on(const DeviceInfo& /*device*/) const override { return {costs_.size()}; }
  std::string fingerprint() const override { return ""; }

 private:
  std::vector<double> costs_;
  std::size_t handed_ = 0;
};

// The indices of all jobs, when the threads ask in these turns, over and over.
std::vector<std::uint64_t> order_of(std::vector<double> costs, int stretches,
                                    const std::vector<int>& turns) {
  JobsOfCost workload(std::move(costs));
  RunOrder order(workload, stretches);
  std::vector<std::uint64_t> indices;
  while (const auto job = order.next(turns[indices.size() % turns.size()]))
    indices.push_back(job->index);
  return indices;
}

TEST(RunOrder, IsTheSelectionsWithOneStretch) {
  EXPECT_THAT(order_of({1, 1, 9, 1}, 1, {0, 3}), ElementsAre(0, 1, 2, 3));
}

TEST(RunOrder, GivesEachThreadItsOwnNeighbours) {
  EXPECT_THAT(order_of({1, 1, 1, 1, 1, 1}, 2, {0, 1, 1, 0}), ElementsAre(0, 3, 4, 1, 2, 5));
}

TEST(RunOrder, LetsAnIdleThreadTakeTheFarHalfOfAnothersStretch) {
  EXPECT_THAT(order_of(std::vector(8, 1.0), 2, {0}), ElementsAre(0, 1, 2, 3, 6, 7, 5, 4));
}

TEST(RunOrder, StartsWithTheLongestJobs) {
  EXPECT_THAT(order_of({1, 5, 1, 1, 9, 1}, 2, {0, 1}), ElementsAre(4, 1, 0, 3, 2, 5));
}

TEST(RunOrder, HandsOutEveryJobOnce) {
  for (const std::size_t count : {std::size_t{0}, std::size_t{1}, std::size_t{5},
                                  RunOrder::jobs_in_view, 2 * RunOrder::jobs_in_view + 3}) {
    std::vector<double> costs(count, 1);
    for (std::size_t i = 0; i < count; i += 97) costs[i] = 50;
    auto indices = order_of(costs, 16, {15, 0, 0, 7});
    std::sort(indices.begin(), indices.end());
    std::vector<std::uint64_t> all(count);
    std::iota(all.begin(), all.end(), 0);
    EXPECT_EQ(indices, all);
  }
}

}  // namespace
}  // namespace fftcheck
