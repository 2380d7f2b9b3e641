// Metrics, bounds and patterns, on outputs that are right but for a known change.
#include "reference/accuracy/tally.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numeric>
#include <random>

#include "cases/input/packing.hpp"
#include "cases/layout.hpp"
#include "cases/options/name.hpp"
#include "reference/patterns/pattern.hpp"
#include "reference/transform/transform.hpp"

namespace fftcheck {
namespace {

using Values = Array<double>;
using Spoil = std::function<void(Values&)>;

Accuracy accuracy_after(const std::string& name, const Spoil& spoil,
                        const Promises& promises = {}) {
  const Case c = parse_case(name);
  const Values input = make_input(c, 0, c.batch, 1);
  const Exact exact = exact_transform(Step(c), input, 1);
  Values actual = exact.high;
  spoil(actual);
  round_all(c.precision, actual);
  AccuracyTally tally(c, promises);
  tally.add_items(0, input, exact, actual, 1);
  return std::move(tally).finish();
}

Spoil scale_by(double factor) {
  return [factor](Values& values) {
    for (double& value : values) value *= factor;
  };
}

Pattern pattern_after(const std::string& name, const Spoil& spoil) {
  return find_pattern(accuracy_after(name, spoil).evidence.value());
}

TEST(Metrics, FollowTheirDefinitions) {
  const Values expected = {3, 4, 0, 0, -3, 4, 0, 0},
               actual = {3, 4, 0x1p-20, 0, -3, 4 + 0x1p-19, 0, 0};
  AccuracyTally tally(parse_case("c2c/f32/4"), {});
  tally.add_items(0, expected, {expected}, actual, 1);
  const Metrics metrics = std::move(tally).finish().metrics;
  EXPECT_DOUBLE_EQ(metrics.l2, 0x1p-20 * std::sqrt(5.0 / 50));
  EXPECT_DOUBLE_EQ(metrics.linf, 0x1p-19 / 5);
  EXPECT_EQ(metrics.linf_index, 2);
  // The zero is measured at the RMS, 3.5, whose ULP is 2^-22; the 4 at its own, 2^-21.
  EXPECT_EQ(metrics.ulp.max, 4);
  EXPECT_EQ(metrics.ulp.mean, 1);
  EXPECT_EQ(metrics.ulp.histogram[0], 6U);
  EXPECT_EQ(metrics.ulp.histogram[3], 2U);
}

TEST(Metrics, SeeTheRoundingOfDoublesAtAnyScale) {
  for (const std::string input : {"uniform", "wide-range,top=900", "wide-range,top=-900"}) {
    const Accuracy accuracy = accuracy_after("c2c/f64/512/input=" + input, scale_by(1));
    EXPECT_NEAR(accuracy.metrics.l2 / 0x1p-53, 0.42, 0.08) << input;
    EXPECT_LE(accuracy.metrics.ulp.max, 0.5);
  }
}

TEST(Bounds, AreThoseOfTheManual) {
  const auto bound = [](const char* name) { return accuracy_after(name, scale_by(1)).bound; };
  EXPECT_NEAR(bound("c2c/f32/1024").l2 / 0x1p-24, 6 * std::sqrt(10), 1e-9);
  EXPECT_NEAR(bound("c2c/f64/97").l2 / 0x1p-53, 12 * std::sqrt(std::log2(97)), 1e-9);
  EXPECT_NEAR(bound("c2c/f32/1024/fastmath").l2 / 0x1p-24, 12 * std::sqrt(10), 1e-9);
  EXPECT_NEAR(bound("c2c/f32/143").l2 / 0x1p-24, 8 * std::sqrt(std::log2(143)), 1e-9);
  EXPECT_NEAR(bound("c2c/f32/1").l2 / 0x1p-24, 6, 1e-9);
  const Bound flat = bound("c2c/f32/1024/input=impulse");
  EXPECT_NEAR(flat.linf / flat.l2, 1 + std::sqrt(std::log(1024)), 1e-6);
}

TEST(Bounds, InHalfPrecisionPassRoundingAndFailAWrongAnswer) {
  for (const char* name : {"c2c/f16/65536/input=constant",
                           "c2c/f16/4096/inverse/normalize/input=power-law", "r2c/bf16/65536"}) {
    EXPECT_FALSE(accuracy_after(name, scale_by(1)).evidence) << name;
    EXPECT_TRUE(accuracy_after(name, scale_by(0.9)).exceeds_bound) << name;
  }
}

TEST(Bounds, AllowFlushedDenormalsOnlyWhereTheApiDoes) {
  const auto flush = [](Values& values) {
    for (double& value : values) value = std::abs(value) < 0x1p-126 ? 0 : value;
  };
  const char* name = "c2c/f32/4/batch=500/input=wide-range,bits=1,top=-118";
  EXPECT_TRUE(accuracy_after(name, flush).exceeds_bound);
  EXPECT_FALSE(accuracy_after(name, flush, {.denormals_kept = false}).exceeds_bound);
}

TEST(Tally, OneBadElementCannotHideInALongTransformOrALargeBatch) {
  const Accuracy one = accuracy_after("c2c/f32/262144", [](Values& v) { v[200'001] += 0.01; });
  EXPECT_LT(one.metrics.l2, one.bound.l2);
  EXPECT_TRUE(one.exceeds_bound);
  EXPECT_EQ(one.metrics.linf_index, 100'000);

  const Accuracy batch =
      accuracy_after("c2c/f32/16/batch=5000", [](Values& v) { v[32 * 4321] += 1e-5; });
  EXPECT_TRUE(batch.exceeds_bound);
  EXPECT_EQ(batch.metrics.linf_item, 4321);
}

TEST(Tally, NothingThatIsNotFiniteVanishes) {
  for (const double bad : {std::nan(""), HUGE_VAL}) {
    const Accuracy accuracy =
        accuracy_after("c2c/f32/64/batch=3", [&](Values& v) { v[131] = bad; });
    EXPECT_EQ(accuracy.non_finite, 1);
    EXPECT_TRUE(std::isnan(accuracy.metrics.l2));
    EXPECT_EQ(accuracy.metrics.linf_item, 1);
  }
  EXPECT_TRUE(accuracy_after("c2c/f64/64", [](Values& v) { v[3] = 1e308; }).exceeds_bound);
}

TEST(Pattern, NamesWhatWasDoneToTheValues) {
  EXPECT_EQ(pattern_after("c2c/f32/64", scale_by(64)).description,
            "the output is the right one times N, with N = 64");
  EXPECT_EQ(pattern_after("c2r/f64/6x10", scale_by(1.0 / 60)).description,
            "the output is the right one times 1/N, with N = 60");
  EXPECT_EQ(pattern_after("c2c/f32/64", scale_by(0)).name, "zeros");
  EXPECT_EQ(pattern_after("c2c/f32/64",
                          [](Values& v) {
                            for (std::size_t i = 1; i < v.size(); i += 2) v[i] = -v[i];
                          })
                .name,
            "conjugated");
  EXPECT_EQ(
      pattern_after("dct2/f32/64", [](Values& v) { std::reverse(v.begin() + 1, v.end()); }).name,
      "reversed");
  EXPECT_EQ(pattern_after("dct2/f32/3x5",
                          [](Values& v) {
                            const Values right = v;
                            for (int i = 0; i < 15; ++i) v[i % 5 * 3 + i / 5] = right[i];
                          })
                .name,
            "axes-swapped");
}

TEST(Pattern, NamesWhereTheErrorsLie) {
  const auto add_at = [](std::size_t first, std::size_t end, std::size_t step) {
    return [=](Values& v) {
      for (auto i = first; i < end; i += step) v[i] += 1;
    };
  };
  EXPECT_EQ(pattern_after("dct2/f32/8x8", add_at(21, 22, 1)).description,
            "only element [2, 5] is wrong");
  EXPECT_EQ(pattern_after("dct2/f32/8x8", add_at(16, 40, 1)).description,
            "only elements [2 to 4, 0 to 7] are wrong");
  EXPECT_EQ(pattern_after("dct2/f32/256", add_at(3, 256, 16)).description,
            "1 element in every 16 is wrong, from element [3] on");
  EXPECT_EQ(pattern_after("r2c/f32/8x8", add_at(8, 80, 10)).description,
            "all of the error lies in the Nyquist plane of the last axis");
  EXPECT_EQ(pattern_after("c2r/f32/8x8",
                          [](Values& v) {
                            for (int i = 0; i < 64; ++i)
                              v[i] += (i % 2 == 0 ? 1 : -1) * std::sin(i - i % 8);
                          })
                .description,
            "all of the error lies in the Nyquist plane of the last axis");
  EXPECT_EQ(pattern_after("dct2/f32/16/batch=10", add_at(96, 160, 5)).description.substr(0, 42),
            "only 4 of 10 batch items are wrong: 6 to 9");
}

TEST(Pattern, BlamesANeighbourOnlyForWhatItsRoundingCanExplain) {
  // Item 0 is 1024 times as large as the others.
  const auto pattern = [](std::size_t item, double error) {
    const Case c = parse_case("dct2/f32/16/batch=3");
    Values input = make_input(c, 0, c.batch, 1);
    for (int i = 0; i < 16; ++i) input[i] *= 1024;
    const Exact exact = exact_transform(Step(c), input, 1);
    Values actual = exact.high;
    for (std::size_t i = 0; i < 16; ++i) actual[16 * item + i] += error * exact.high[i];
    AccuracyTally tally(c, {});
    tally.add_items(0, input, exact, actual, 1);
    return find_pattern(std::move(tally).finish().evidence.value()).name;
  };
  EXPECT_EQ(pattern(1, 0x1p-24), "neighbour-rounding");
  EXPECT_EQ(pattern(2, 0x1p-24), "batch-items");
  EXPECT_EQ(pattern(1, 0x1p-18), "batch-items");
}

TEST(Pattern, TellsLostPrecisionFromGarbageAndDoesNotGuess) {
  std::mt19937 random(7);
  const auto noise = [&](double size) {
    return [&, size](Values& v) {
      for (double& value : v) value += size * (static_cast<double>(random() % 2001) - 1000) / 1000;
    };
  };
  for (int round = 0; round < 20; ++round) {
    EXPECT_EQ(pattern_after("c2c/f32/256", noise(round % 2 == 0 ? 1e-3 : 2e-5)).name,
              "precision-loss");
    EXPECT_EQ(pattern_after("c2c/f32/8x12", noise(10)).name, "none");
  }
  EXPECT_EQ(pattern_after("dct2/bf16/65536", [](Values& v) { v[9] += 60; }).name, "none");
  // Garbage in all but the first element repeats with every period, and is still no pattern.
  EXPECT_EQ(
      pattern_after("c2c/f64/97", [](Values& v) { std::iota(v.begin() + 2, v.end(), 9); }).name,
      "none");
  EXPECT_EQ(pattern_after("c2c/f32/256", [](Values& v) { v[6] = v[58] = v[400] = 99; }).name,
            "none");
}

TEST(Tally, FindsAPartnerInAnotherPieceAndGivesTheOddItemNone) {
  const Case c = parse_case("dct2/f32/16/batch=3");
  const Layout layout = input_layout(c);
  // Each item is a piece. The first is 1024 times as large as the others.
  const auto exceeds = [&](std::size_t item) {
    Values input = make_input(c, 0, c.batch, 1);
    for (int i = 0; i < 16; ++i) input[i] *= 1024;
    const Exact exact = exact_transform(Step(c), input, 1);
    const auto of_item = [&](std::span<const double> all) { return all.subspan(16 * item, 16); };
    const Values right(of_item(exact.high).begin(), of_item(exact.high).end());
    Values actual = right;
    for (std::size_t i = 0; i < 16; ++i) actual[i] += 0x1p-24 * exact.high[i];
    AccuracyTally tally(c, {.paired_items = true});
    tally.add_items(static_cast<std::int64_t>(item), of_item(input), {right}, actual, 1,
                    [&](std::int64_t other) {
                      return scale_of_item(layout, layout, input, exact.high, other);
                    });
    return std::move(tally).finish().exceeds_bound;
  };
  EXPECT_FALSE(exceeds(1));
  EXPECT_TRUE(exceeds(2));
}

}  // namespace
}  // namespace fftcheck
