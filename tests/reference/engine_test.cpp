// The double-double engine, against FFTW and against identities that hold beyond FFTW's precision.
#include "reference/transform/transform.hpp"

#include <gtest/gtest.h>

#include "cases/options/name.hpp"
#include "reference/transform/engines/arithmetic.hpp"

namespace fftcheck {
namespace {

// log2 of the relative L2 distance.
double distance_bits(const Exact& a, const Exact& b) {
  double error = 0, size = 0;
  for (std::size_t i = 0; i < a.high.size(); ++i) {
    error += std::pow((a.high[i] - b.high.at(i)) + (a.low[i] - b.low.at(i)), 2);
    size += a.high[i] * a.high[i];
  }
  return std::log2(error / size) / 2;
}

Exact wide_transform(const Case& c, std::span<const double> input, int threads = 1) {
  return exact_transform(double_double_engine(), Step(c), input, threads);
}

std::vector<std::string> cases_of_every_kind() {
  std::vector<std::string> names = {"c2c/f64/1",
                                    "r2c/f64/1",
                                    "c2r/f64/1",
                                    "dst1/f64/1",
                                    "dct4/f64/1x5",
                                    "c2r/f64/4x1",
                                    "c2c/f64/4099/inverse/normalize",
                                    "c2c/f64/6x5/inverse",
                                    "c2r/f64/6x10/hermitian=no",
                                    "c2r/f64/3x4x5/normalize/hermitian=no"};
  for (const auto kind : enum_names(Kind{})) {
    for (const char* shape :
         {"2", "3", "17/batch=3", "64", "65", "1000", "6x7", "5x4x6/batch=2", "2x3x2x2x3x2x2x4"}) {
      names.push_back(std::string(kind) + "/f64/" + shape + (kind == "rconv" ? "/inplace" : ""));
    }
  }
  return names;
}

// FFTW's own rounding is about 2^-64 sqrt(log2 N), and twice that for a large prime.
TEST(DoubleDoubleEngine, AgreesWithFftwOnEveryKind) {
  if (long_double_engine() == nullptr) GTEST_SKIP() << "this platform has no long double engine";
  double worst = -200;
  for (const auto& name : cases_of_every_kind()) {
    const Case c = parse_case(name);
    const auto input = make_input(c, 0, c.batch, 1);
    const double bits = distance_bits(wide_transform(c, input),
                                      exact_transform(*long_double_engine(), Step(c), input, 1));
    EXPECT_LT(bits, -61) << name;
    worst = std::max(worst, bits);
  }
  RecordProperty("worst_log2_distance", std::to_string(worst));
}

TEST(DoubleDoubleEngine, ARoundTripKeeps98Bits) {
  for (const auto& name : cases_of_every_kind()) {
    const Case c = parse_case(name);
    if (is_backward(c) || c.kind == Kind::hfft || is_convolution(c.kind)) continue;
    const Case back = steps(parse_case(name + "/normalize/roundtrip")).back();
    const auto input = make_input(c, 0, c.batch, 1);
    const Exact there = wide_transform(c, input);
    // The transform is linear, so the two parts can go back one by one.
    Exact again = wide_transform(back, there.high);
    const Exact rest = wide_transform(back, there.low);
    for (std::size_t i = 0; i < input.size(); ++i) again.low[i] += rest.high[i];
    EXPECT_LT(distance_bits(again, {input, Array<double>(input.size(), 0.0)}), -98) << name;
  }
}

TEST(DoubleDoubleEngine, KeepsItsPrecisionAtTheEndsOfTheRange) {
  const Case c = parse_case("c2c/f64/15");
  const auto input = make_input(c, 0, 1, 1);
  const Exact plain = wide_transform(c, input);
  for (const int exponent : {1015, -960}) {
    auto scaled = input;
    for (double& value : scaled) value = std::ldexp(value, exponent);
    const Exact exact = wide_transform(c, scaled);
    for (std::size_t i = 0; i < input.size(); ++i) {
      EXPECT_EQ(exact.high[i], std::ldexp(plain.high[i], exponent));
      EXPECT_EQ(exact.low[i], std::ldexp(plain.low[i], exponent));
    }
  }
}

TEST(DoubleDoubleEngine, GivesTheSameBitsOnAnyNumberOfThreads) {
  for (const char* name : {"c2c/f64/131072", "r2c/f64/512x256"}) {
    const Case c = parse_case(name);
    const auto input = make_input(c, 0, 1, 1);
    const Exact one = wide_transform(c, input, 1), three = wide_transform(c, input, 3);
    EXPECT_TRUE(one.high == three.high && one.low == three.low) << name;
  }
}

TEST(DoubleDoubleEngine, RootsOfUnityHaveTheirKnownValues) {
  const auto error = [](DoubleDouble a, DoubleDouble b) { return std::abs((a - b).high); };
  const WideComplex twelfth = root_of_unity<DoubleDouble>(5, 12);
  EXPECT_LT(error(twelfth.im, 0.5), 0x1p-103);
  EXPECT_LT(error(twelfth.re, -sqrt(DoubleDouble(0.75))), 0x1p-103);
  const WideComplex eighth = root_of_unity<DoubleDouble>(7, 8);
  EXPECT_LT(error(eighth.re, sqrt(DoubleDouble(0.5))), 0x1p-103);
  EXPECT_LT(error(eighth.im, -eighth.re), 0x1p-103);
}

}  // namespace
}  // namespace fftcheck
