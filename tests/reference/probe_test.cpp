#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <set>

#include "reference/probe/judge.hpp"

namespace fftcheck::probe {
namespace {

using testing::HasSubstr;

constexpr Profile full{Api::opencl, 64};
constexpr Profile embedded{Api::opencl, 64, true, false, false};
constexpr Profile vulkan{Api::vulkan, 64};
constexpr Profile cuda{Api::cuda, 64};

using Device = std::function<double(const Operands&, const TrueValue&)>;

Judgement judge(const char* name, const Profile& profile, const Device& device) {
  const Probe probe = parse_probe(name);
  const auto operands = arithmetic_operands(probe);
  std::vector<double> actual;
  actual.reserve(operands.size());
  for (const Operands& each : operands)
    actual.push_back(
        device(each, true_value(operation_of(probe.kind, each), probe.precision, each)));
  return judge_arithmetic(probe, profile, operands, actual);
}

// The judge takes any double, so these can be off by a fraction of an ULP.
Device off_by_ulp(double count, Precision unit = Precision::f32) {
  return [=](const Operands&, const TrueValue& t) {
    return static_cast<double>(t.nearest + t.residual + count * t.ulp(unit));
  };
}

Device off_by(double error) {
  return [=](const Operands&, const TrueValue& t) {
    return static_cast<double>(t.nearest + t.residual + error);
  };
}

TEST(ProbeNames, AreDistinctAndReadBack) {
  std::set<std::string> names;
  for (const Probe& probe : all_probes(40)) {
    EXPECT_TRUE(names.insert(probe_name(probe)).second);
    EXPECT_EQ(parse_probe(probe_name(probe)), probe);
  }
  EXPECT_EQ(probe_name(parse_probe(" Div/F32/FastMath")), "probe/div/f32/fastmath");
}

TEST(TrueValue, KnowsBothNeighboursOfTheReportedProduct) {
  const TrueValue product = true_value(ProbeKind::mul, Precision::f32, {11587, 23174});
  EXPECT_EQ(product.nearest, 268517152);
  EXPECT_EQ(product.toward_zero(), 268517120);
  EXPECT_EQ(product.residual, -14);
  EXPECT_EQ(product.ulp(Precision::f32), 32);
}

// Rounded to 64 bits first, this sum would become a tie and then round down.
TEST(TrueValue, DoesNotRoundTwice) {
  const TrueValue sum = true_value(ProbeKind::add, Precision::f64, {1, 0x1p-53 + 0x1p-100});
  EXPECT_EQ(sum.nearest, 1 + 0x1p-52);
  EXPECT_EQ(sum.toward_zero(), 1);
}

TEST(ProbeJudge, HoldsEachOperationToItsOwnLimit) {
  struct Row {
    const char* name;
    Profile profile;
    double ulp;
  };
  for (const Row& row : std::vector<Row>{{"div/f32", full, 2.5},
                                         {"div/f32", embedded, 3},
                                         {"div/f32", vulkan, 2.5},
                                         {"div/f64", vulkan, 2.5},
                                         {"div/f32/fastmath", cuda, 2},
                                         {"sqrt/f32", full, 3},
                                         {"sqrt/f32", embedded, 4},
                                         {"sqrt/f32", vulkan, 6.5},
                                         {"add/f64", vulkan, 1},
                                         {"cos/f32", full, 4},
                                         {"cos/f32", cuda, 2}}) {
    EXPECT_EQ(judge(row.name, row.profile, off_by_ulp(row.ulp - 0.1)).finding, std::nullopt)
        << row.name;
    EXPECT_EQ(judge(row.name, row.profile, off_by_ulp(row.ulp + 0.1)).finding, Finding::inaccurate)
        << row.name;
  }
}

TEST(ProbeJudge, CorrectRoundingAllowsNoOtherNeighbour) {
  const Device other = [](const Operands&, const TrueValue& t) { return t.other_neighbour(); };
  for (const char* name : {"add/f32", "mul/f64", "fma/f32", "div/f64", "sqrt/f64"}) {
    EXPECT_EQ(judge(name, full, other).finding, Finding::inaccurate) << name;
    EXPECT_EQ(judge(name, embedded, other).finding, Finding::inaccurate) << name;
    EXPECT_EQ(judge(name, vulkan, other).finding, std::nullopt) << name;
  }
  EXPECT_EQ(judge("div/f32", cuda, other).finding, Finding::inaccurate);
}

TEST(ProbeJudge, SeesTiesRoundedAwayFromZero) {
  const Device away = [](const Operands&, const TrueValue& t) {
    const bool tie = 2 * std::abs(t.residual) == t.ulp(t.precision);
    return tie && t.toward_zero() == t.nearest ? t.other_neighbour() : t.nearest;
  };
  EXPECT_EQ(judge("rounding/f32", full, away).finding, Finding::inaccurate);
  EXPECT_EQ(judge("rounding/f64", full, away).finding, Finding::inaccurate);
}

TEST(ProbeJudge, OnlyVulkanMaySplitFma) {
  const Device split = [](const Operands& x, const TrueValue&) {
    return static_cast<float>(x.a) * static_cast<float>(x.b) + static_cast<float>(x.c);
  };
  EXPECT_EQ(judge("fma/f32", full, split).finding, Finding::inaccurate);
  EXPECT_EQ(judge("fma/f32", cuda, split).finding, Finding::inaccurate);
  EXPECT_EQ(judge("mad/f32", full, split).finding, std::nullopt);
  EXPECT_EQ(judge("fma/f32", vulkan, split).finding, std::nullopt);
  EXPECT_THAT(judge("fma/f32", vulkan, split).message, HasSubstr("not fused"));
}

TEST(ProbeJudge, OpenClBoundsMadOnlyInSinglePrecision) {
  const Device coarse = [](const Operands&, const TrueValue& t) { return t.nearest * 1.001; };
  EXPECT_EQ(judge("mad/f32", full, coarse).finding, Finding::inaccurate);
  EXPECT_EQ(judge("mad/f64", full, coarse).finding, std::nullopt);
  EXPECT_THAT(judge("mad/f64", full, coarse).message, HasSubstr("neither fused"));
}

TEST(ProbeJudge, LeaveToFlushDoesNotExcuseOtherAnswers) {
  EXPECT_EQ(judge("denormals/f32", embedded, off_by(0x1p-149)).finding, Finding::inaccurate);
}

TEST(ProbeJudge, TellsAnImpreciseSineFromABrokenPromise) {
  EXPECT_EQ(judge("sin/f32", vulkan, off_by(0x1p-22)).finding, std::nullopt);
  EXPECT_EQ(judge("sin/f32", vulkan, off_by(0x1p-11 * 0.99)).finding, Finding::imprecise);
  EXPECT_EQ(judge("sin/f32", vulkan, off_by(0x1p-11 * 1.01)).finding, Finding::inaccurate);
  EXPECT_EQ(judge("sin-native/f32", full, off_by(NAN)).finding, Finding::imprecise);
  EXPECT_EQ(judge("sin-native/f32", cuda, off_by(std::exp2(-21.3))).finding, Finding::inaccurate);
  EXPECT_EQ(judge("cos-native/f32", cuda, off_by(std::exp2(-21.3))).finding, std::nullopt);
}

TEST(ProbeJudge, AnAbsoluteBoundHoldsOnlyWithinPi) {
  const Device wild_outside = [](const Operands& x, const TrueValue& t) {
    return x.a > 3.15 ? 9 : t.nearest;
  };
  EXPECT_EQ(judge("sin/f32", vulkan, wild_outside).finding, std::nullopt);
  EXPECT_EQ(judge("sin/f32", full, wild_outside).finding, Finding::inaccurate);
}

TEST(ProbePromises, RelaxedMathHasNoBoundBeforeOpenclC2) {
  Profile old = full;
  old.bounded_fastmath = false;
  EXPECT_TRUE(why_not_probed(parse_probe("div/f32/fastmath"), old));
  EXPECT_FALSE(why_not_probed(parse_probe("div/f32/fastmath"), full));
  EXPECT_EQ(judge("sin/f32/fastmath", old, off_by(0.01)).finding, Finding::imprecise);
  EXPECT_EQ(judge("sin/f32/fastmath", full, off_by(0.01)).finding, Finding::inaccurate);
}

}  // namespace
}  // namespace fftcheck::probe
