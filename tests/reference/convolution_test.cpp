// The true answer of a convolution, against its definition.
#include <gtest/gtest.h>

#include <complex>

#include "cases/options/name.hpp"
#include "reference/transform/transform.hpp"

namespace fftcheck {
namespace {

TEST(ConvolutionReference, IsTheCircularSumForEachItem) {
  for (const char* name : {"conv/f64/3x5/batch=2", "rconv/f64/3x5/inplace/batch=2"}) {
    const Step step(parse_case(name));
    const int size = step.source.components();
    const auto at = [&](const Array<double>& values, int i) {
      const std::int64_t first = std::int64_t{i} * size;
      return std::complex<double>(values[first], size == 2 ? values[first + 1] : 0);
    };
    const auto input = make_input(step, 0, 2, 1), filter = make_filter(step, 1);
    const auto answer = exact_transform(step, input, 1).high;
    for (int k = 0; k < 30; ++k) {
      std::complex<double> sum = 0;
      for (int j = 0; j < 15; ++j)
        sum +=
            at(input, k / 15 * 15 + j) * at(filter, (k / 5 + 3 - j / 5) % 3 * 5 + (k + 15 - j) % 5);
      EXPECT_LT(std::abs(sum - at(answer, k)), 1e-15) << name << " at " << k;
    }
  }
}

TEST(ConvolutionReference, HasAFilterThatWeakensNoFrequency) {
  const auto filter = make_filter(parse_case("rconv/f64/6x4/inplace"), 1);
  const auto spectrum = exact_transform(Step(parse_case("r2c/f64/6x4")), filter, 1).high;
  ASSERT_EQ(spectrum.size(), 36U);
  for (std::size_t i = 0; i < spectrum.size(); i += 2)
    EXPECT_NEAR(std::hypot(spectrum[i], spectrum[i + 1]), 0.25 * std::sqrt(24.0), 1e-12);
}

}  // namespace
}  // namespace fftcheck
