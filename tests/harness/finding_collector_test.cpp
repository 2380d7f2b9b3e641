#include "harness/trial/finding_collector.hpp"

#include <gtest/gtest.h>

#include "cases/options/name.hpp"

namespace fftcheck {
namespace {

bool is_garbage(double l2, bool exceeds_bound) {
  Accuracy accuracy{.exceeds_bound = exceeds_bound, .vacuous = false};
  accuracy.metrics.l2 = l2;
  FindingCollector findings(std::nullopt);
  findings.add(Step(parse_case("c2c/bf16/65537")), {std::move(accuracy)}, "");
  return findings.values_are_garbage();
}

// A round trip skips its second half after garbage.
TEST(FindingCollector, AnErrorWithinItsBoundIsNeverGarbage) {
  EXPECT_FALSE(is_garbage(0.12, false));
  EXPECT_FALSE(is_garbage(0.05, true));
  EXPECT_TRUE(is_garbage(0.12, true));
}

}  // namespace
}  // namespace fftcheck
