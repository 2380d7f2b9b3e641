// The names of fused features and of the life of a plan.
#include <gmock/gmock.h>

#include "cases/options/name.hpp"
#include "cases/step.hpp"
#include "cases/zeros.hpp"
#include "tests/refusal.hpp"

namespace fftcheck {
namespace {

TEST(ZerosOption, HasOneSpelling) {
  EXPECT_EQ(case_name(parse_case("c2c/f32/8x16/ZEROS=-1: 8..15, 0:4..7/inplace")),
            "c2c/f32/8x16/inplace/zeros=0:4..7,1:8..15");
}

TEST(ZerosOption, RefusesRangesThatFitNoAxisOrCheckNothing) {
  EXPECT_REFUSED(parse_case("c2c/f32/8/zeros=4..7"), "AXIS:FROM..TO");
  EXPECT_REFUSED(parse_case("c2c/f32/8/zeros=0:7..4"), "go upward");
  EXPECT_REFUSED(parse_case("c2c/f32/8/zeros=1:4..7"), "axes are 0 to 0");
  EXPECT_REFUSED(parse_case("c2c/f32/8/zeros=0:4..8"), "within 0..7");
  EXPECT_REFUSED(parse_case("r2c/f32/8/freqzeros=0:2..5"), "within 0..4");
  EXPECT_REFUSED(parse_case("c2c/f32/8/zeros=0:0..7"), "nothing to check");
  EXPECT_REFUSED(parse_case("c2c/f32/8/zeros=0:1..2,-1:4..5"), "twice");
  EXPECT_REFUSED(parse_case("c2r/f32/8x8/freqzeros=0:2..5"), "add up to 8");
  EXPECT_REFUSED(parse_case("c2c/f32/8/freqzeros=0:1..6/input=tone"), "uniform, normal or file");
}

TEST(ZerosOption, KeepsItsShareOfAnAxisThatChanges) {
  Case c = parse_case("c2r/f32/16x16/zeros=0:8..15/freqzeros=0:4..12,1:4..8");
  c.shape = {8, 34};
  EXPECT_EQ(case_name(canonical(c)), "c2r/f32/8x34/zeros=0:4..7/freqzeros=0:2..6,1:8..17");
  c = parse_case("c2c/f32/4x6/zeros=0:2..3,1:3..5");
  c.shape = {6};
  erase_axis_from_zeros(c, 0);
  EXPECT_EQ(case_name(canonical(c)), "c2c/f32/6/zeros=0:3..5");
}

TEST(ZerosOption, FollowsItsSideThereAndBack) {
  const Case c = parse_case("r2c/f32/2x4/zeros=1:2..3/roundtrip");
  const Step there(c, 0), back(c, 1);
  EXPECT_TRUE(there.target_zeros().empty() && back.source_zeros().empty());
  EXPECT_EQ(back.target_zeros(), c.zeros);
  std::vector<double> values(8, 1);
  blank<double>(there.source_zeros(), there.source, values);
  EXPECT_THAT(values, testing::ElementsAre(1, 1, 0, 0, 1, 1, 0, 0));
}

TEST(LifeOfAPlan, RefusesWhatCouldNotBeJudged) {
  EXPECT_REFUSED(parse_case("c2c/f32/8/rebind"), "repeat=2");
  EXPECT_REFUSED(parse_case("c2c/f32/8/inplace/repeat=2/queued"), "add 'rebind'");
  EXPECT_REFUSED(parse_case("c2c/f32/8/replan=3"), "from 16");
  EXPECT_REFUSED(parse_case("c2c/f32/8/locale=de"), "comma");
  EXPECT_REFUSED(parse_case("rconv/f32/8"), "add 'inplace'");
  EXPECT_REFUSED(parse_case("conv/f16/8"), "f32 or f64");
  EXPECT_REFUSED(parse_case("conv/f32/8/roundtrip"), "a convolution takes none");
}

}  // namespace
}  // namespace fftcheck
