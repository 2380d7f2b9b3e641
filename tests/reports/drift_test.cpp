#include "reports/analysis/diff.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace fftcheck {
namespace {

TEST(Drift, TheChangeBetweenTwoReleasesOfCufftCounts) {
  EXPECT_EQ(drift_between("c2c/f32/1024/inplace", 3.18, 4.89), Drift::worse);
  EXPECT_EQ(drift_between("c2c/f32/1024/inplace", 4.89, 3.18), Drift::better);
}

TEST(Drift, TheSameRatioIsScatterWhereFewValuesCarryTheError) {
  EXPECT_EQ(drift_between("c2c/f32/16", 3.18, 4.89), Drift::none);
  EXPECT_EQ(drift_between("c2c/f32/1024/input=tone", 3.18, 4.89), Drift::none);
  EXPECT_EQ(drift_between("r2c/f32/64/input=tone", 0.4, 2.8), Drift::none);
  EXPECT_EQ(drift_between("c2c/f32/4", 0, 1.5), Drift::none);
}

TEST(Drift, ALargeRatioCountsThereToo) {
  EXPECT_EQ(drift_between("c2c/f32/16", 1, 5), Drift::worse);
  EXPECT_EQ(drift_between("c2c/f32/1024/input=tone", 1, 9), Drift::worse);
  EXPECT_EQ(drift_between("c2c/f32/1024/input=chirp", 2, 9), Drift::worse);
  EXPECT_EQ(drift_between("probe/sin/f32", 1, 3), Drift::worse);
}

TEST(Drift, ASlightChangeNeverCounts) {
  EXPECT_EQ(drift_between("c2c/f32/16777216", 4, 4.8), Drift::none);
  EXPECT_EQ(drift_between("c2c/f32/16777216", 0.01, 0.4), Drift::none);
  EXPECT_EQ(drift_between("c2c/f32/16777216", NAN, 4), Drift::none);
}

}  // namespace
}  // namespace fftcheck
