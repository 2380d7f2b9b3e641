#include "harness/run/admission.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <optional>
#include <thread>

#include "core/array.hpp"

namespace fftcheck {
namespace {

// The most tickets held at once, when six threads each ask for `need` again and again.
int most_admitted(const std::function<Admission::Need(std::int64_t)>& need) {
  Admission admission;
  std::atomic<int> now = 0, most = 0;
  parallel_for(60, 1, 6, [&](std::int64_t index, std::int64_t /*end*/) {
    const Admission::Ticket ticket(admission, need(index));
    const int held = ++now;
    for (int seen = most; held > seen && !most.compare_exchange_weak(seen, held);) continue;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    --now;
  });
  return most;
}

TEST(Admission, FillsHostAndDeviceAndNoMore) {
  EXPECT_EQ(most_admitted([](auto) { return Admission::Need{"gpu", 0.1, 0.3}; }), 3);
  EXPECT_EQ(most_admitted([](auto) { return Admission::Need{"gpu", 0.4, 0}; }), 2);
}

TEST(Admission, LetsAnOversizedCaseRunAloneOnEachDevice) {
  EXPECT_EQ(most_admitted([](auto) { return Admission::Need{"gpu", 0, 7}; }), 1);
  EXPECT_EQ(most_admitted([](auto index) {
              return Admission::Need{index % 2 == 0 ? "a" : "b", 0, 1};
            }),
            2);
}

TEST(Admission, ACaseThatWaitsForOneDeviceHoldsUpNoOther) {
  Admission admission;
  std::optional<Admission::Ticket> hanging(std::in_place, admission, Admission::Need{"a", 0, 1});
  const auto enter = [&](const char* device) {
    return std::async(std::launch::async, [&, device] {
      const Admission::Ticket ticket(admission, {device, 0, 1});
    });
  };
  const auto behind = enter("a");
  EXPECT_EQ(behind.wait_for(std::chrono::milliseconds(100)), std::future_status::timeout);
  const auto elsewhere = enter("b");
  EXPECT_EQ(elsewhere.wait_for(std::chrono::seconds(30)), std::future_status::ready);
  hanging.reset();
}

}  // namespace
}  // namespace fftcheck
