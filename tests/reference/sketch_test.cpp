// Sketches of made-up errors whose place and spectrum are known.
#include "reference/sketch/sketch.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "cases/layout.hpp"
#include "cases/options/name.hpp"

namespace fftcheck {
namespace {

using Indices = std::vector<std::int64_t>;

// The expected output is a cosine of period 8, and the actual one equals it so far.
WrongOutput evidence_for(std::string_view name) {
  WrongOutput evidence{parse_case(name)};
  for (std::int64_t i = 0; i < output_layout(evidence.step).item_scalars(); ++i)
    evidence.expected.push_back(std::cos(std::numbers::pi / 4 * static_cast<double>(i % 8)));
  evidence.actual = evidence.expected;
  evidence.tolerance = 1e-6;
  return evidence;
}

TEST(Sketch, OneBadElementSurvivesDecimation) {
  WrongOutput evidence = evidence_for("c2c/f32/100000");
  evidence.actual[2 * 77777 + 1] -= 0.25;
  const Sketch sketch = make_sketch(evidence, 1);
  ASSERT_EQ(sketch.worst.size(), 1U);
  EXPECT_EQ(sketch.worst[0].position, Indices{77777});
  EXPECT_EQ(sketch.wrong_elements, 1);
  EXPECT_TRUE(sketch.imaginary);
  const auto cell = static_cast<std::size_t>(sketch.line.columns.cell_of(77777));
  EXPECT_NEAR(sketch.line.difference[2 * cell], -0.25, 1e-12);
  EXPECT_EQ(sketch.line.difference[2 * cell + 1], 0);
  EXPECT_EQ(sketch.profiles.at(0).peak_frequency, 100000 - 77777);
  EXPECT_LT(sketch.bytes(), 7000U);
}

TEST(Sketch, StripesSitInTheNyquistPlane) {
  WrongOutput evidence = evidence_for("c2r/f32/16x16x96");
  for (std::size_t i = 0; i < evidence.actual.size(); ++i) {
    const std::size_t row = i / 96;
    evidence.actual[i] += (i % 2 == 0 ? 1 : -1) * std::sin(static_cast<double>(row * row));
  }
  const Sketch sketch = make_sketch(evidence, 1);
  ASSERT_EQ(sketch.profiles.size(), 3U);
  EXPECT_LT(sketch.profiles[0].peak_share, 0.5);
  EXPECT_EQ(sketch.profiles[2].peak_frequency, 48);
  EXPECT_NEAR(sketch.profiles[2].peak_share, 1, 1e-12);
  EXPECT_TRUE(sketch.profiles[2].peak_is_nyquist);
  const SketchView slice = sketch.slice.value_or(SketchView{});
  ASSERT_EQ(slice.columns.cells, 64);
  EXPECT_NE(slice.difference[0], 0);
  EXPECT_EQ(slice.difference[0], -slice.difference[1]);
}

TEST(Sketch, RadialSpectrumHasTheAmplitudeOfATone) {
  WrongOutput evidence = evidence_for("c2r/f64/64");
  for (double& value : evidence.actual) value *= 1.5;
  const SketchView radial = make_sketch(evidence, 1).radial.value_or(SketchView{});
  ASSERT_EQ(radial.columns.cells, 33);
  EXPECT_NEAR(radial.expected[8], 32, 1e-9);
  EXPECT_NEAR(radial.actual[8], 48, 1e-9);
  EXPECT_NEAR(radial.difference[8], 16, 1e-9);
  EXPECT_LT(radial.expected[9], 1e-12);
}

TEST(Sketch, NanIsMarkedAndRanksWorst) {
  WrongOutput evidence = evidence_for("dct2/f32/1000");
  evidence.actual[3] = 1e30;
  evidence.actual[501] = std::nan("");
  const Sketch sketch = make_sketch(evidence, 1);
  EXPECT_EQ(sketch.worst.at(0).position, Indices{501});
  EXPECT_EQ(sketch.worst.at(1).position, Indices{3});
  EXPECT_TRUE(std::isnan(sketch.line.actual[2 * sketch.line.columns.cell_of(501)]));
  EXPECT_FALSE(sketch.radial);
}

TEST(Sketch, TheLargestGarbageStaysFinite) {
  WrongOutput evidence = evidence_for("c2c/f64/8x300/inverse");
  for (double& value : evidence.actual) value = std::numeric_limits<double>::max();
  const Sketch sketch = make_sketch(evidence, 1);
  EXPECT_TRUE(std::isfinite(sketch.radial.value_or(SketchView{}).difference[0]));
  EXPECT_EQ(sketch.profiles.at(1).peak_frequency, 0);
  EXPECT_NEAR(sketch.profiles.at(1).peak_share, 1, 1e-9);
}

}  // namespace
}  // namespace fftcheck
