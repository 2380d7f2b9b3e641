#include "harness/check/screening.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "harness/check/sampling.hpp"
#include "reference/accuracy/tolerance.hpp"

namespace fftcheck {
namespace {

using Sample = std::complex<double>;
using Samples = std::vector<Sample>;

// Far above the rounding of a plain sum in double, at any length that fits in memory.
constexpr double sampling_error = 1e-7;

Sample element_of(const HeldArray& array, std::int64_t flat) {
  return array.complex ? Sample(array.values[2 * flat], array.values[2 * flat + 1])
                       : Sample(array.values[flat]);
}

bool is_finite_sample(Sample value) {
  return std::isfinite(value.real()) && std::isfinite(value.imag());
}

// One random element of each stretch of the output, and its largest one, since the spectrum of a
// tone is zero nearly everywhere. Each costs a pass over the input, so a large array gets fewer.
std::vector<Position> places_to_sample(const Reading& reading) {
  const HeldArray& output = reading.output;
  const std::int64_t size = std::ssize(output.values) / (output.complex ? 2 : 1);
  const std::int64_t stretches =
      std::min(size, std::clamp<std::int64_t>((1 << 22) / std::ssize(reading.input.values), 2, 12));
  std::mt19937_64 dice;
  std::vector<Position> places;
  for (std::int64_t stretch = 0; stretch < stretches; ++stretch) {
    const std::int64_t begin = size * stretch / stretches, end = size * (stretch + 1) / stretches;
    std::int64_t largest = begin;
    double peak = 0;
    for (std::int64_t i = begin; i < end; ++i) {
      const Sample value = element_of(output, i);
      if (const double height = std::abs(value.real()) + std::abs(value.imag()); height > peak) {
        peak = height;
        largest = i;
      }
    }
    const auto drawn = begin + static_cast<std::int64_t>(dice() >> 1) % (end - begin);
    places.push_back(Position::at(output.shape, largest));
    if (drawn != largest) places.push_back(Position::at(output.shape, drawn));
  }
  return places;
}

// The output at the places to which move(axis, index) sends those that were sampled.
template <class Move>
Samples moved_samples(const HeldArray& output, std::span<const Position> places, const Move& move) {
  Samples samples;
  samples.reserve(places.size());
  for (Position place : places) {
    for (std::size_t axis = 0; axis < output.shape.size(); ++axis)
      place.along[axis] = move(axis, place.along[axis]);
    samples.push_back(element_of(output, place.within(output.shape).flat));
  }
  return samples;
}

// Measures how unlike the samples of one convention some others are. No sample counts for more than
// 1, so that one wild element cannot hide that the rest agree.
class SampleGauge {
 public:
  SampleGauge(const Samples& expected, double rounding) : expected_(expected) {
    for (const Sample value : expected) sizes_.push_back(std::abs(value));
    noise_ = rounding * std::ranges::max(sizes_);
  }

  double as_they_are(const Samples& actual) const { return mean_miss(actual, 1, false); }

  // After the typical factor between the two is taken out. Of the scalings of one transform, which
  // are then all alike, the one with the factor nearest to 1 wins.
  double up_to_a_factor(const Samples& actual, bool sizes_only) const {
    std::vector<std::pair<double, std::size_t>> ratios;
    for (std::size_t i = 0; i < actual.size(); ++i) {
      const double ratio = std::abs(actual[i]) / sizes_[i];
      if (sizes_[i] > noise_ && std::isnormal(ratio)) ratios.emplace_back(ratio, i);
    }
    if (ratios.size() < 2) return 1;
    std::ranges::sort(ratios);
    const auto [ratio, i] = ratios[ratios.size() / 2];
    return mean_miss(actual, expected_[i] / actual[i], sizes_only) +
           1e-3 * std::abs(std::log(ratio));
  }

 private:
  double mean_miss(const Samples& actual, Sample factor, bool sizes_only) const {
    double total = 0;
    for (std::size_t i = 0; i < actual.size(); ++i) {
      const Sample value = factor * actual[i];
      const double size = std::abs(value);
      const double off = sizes_only ? std::abs(size - sizes_[i]) : std::abs(value - expected_[i]);
      const double miss = off == 0 ? 0 : off / (size + sizes_[i] + noise_);
      total += std::isfinite(miss) ? miss : 1;
    }
    return total / static_cast<double>(actual.size());
  }

  const Samples& expected_;
  std::vector<double> sizes_;
  double noise_ = 0;
};

// The handicaps put the plainer explanation first. Sizes alone agree by chance more easily.
double unlikeness_of(const Case& c, const Samples& expected, const Samples& actual,
                     const HeldArray& output, std::span<const Position> places) {
  const SampleGauge gauge(expected, sampling_error + 16 * format_of(c.precision).unit_roundoff);
  double least = std::min(gauge.as_they_are(actual), 0.01 + gauge.up_to_a_factor(actual, false));
  const auto consider = [&](const Samples& others) {
    least = std::min(least, 0.02 + 4 * gauge.up_to_a_factor(others, true));
  };
  const auto shifted = [&](std::size_t axis, std::int64_t index) {
    return (index + output.shape[axis] / 2) % output.shape[axis];
  };
  const auto whole_end = c.axes.named.end() - (has_halved_output(c.kind) ? 1 : 0);
  consider(actual);
  consider(moved_samples(output, places, shifted));
  consider(moved_samples(output, places, [&](std::size_t axis, std::int64_t index) {
    const bool is_whole =
        std::find(c.axes.named.begin(), whole_end, static_cast<std::int64_t>(axis)) != whole_end;
    return is_whole ? shifted(axis, index) : index;
  }));
  consider(moved_samples(output, places, [&](std::size_t axis, std::int64_t index) {
    const bool is_transformed =
        std::ranges::count(c.axes.named, static_cast<std::int64_t>(axis)) > 0;
    return is_transformed ? output.shape[axis] - 1 - index : index;
  }));
  // Unrelated samples come to about 0.7. Among those, chance should not beat the usual convention.
  return std::min(least, 0.5);
}

}  // namespace

std::vector<Screened> screen(std::span<const Case> conventions, const Reading& reading) {
  const HeldArray &input = reading.input, &output = reading.output;
  const std::vector<Position> places = places_to_sample(reading);
  const std::vector<Samples> expected = sample_outputs(conventions, input, places);
  const Samples actual = moved_samples(output, places, [](auto, auto index) { return index; });

  const bool finite = std::ranges::all_of(output.values, [](double v) { return std::isfinite(v); });
  const Magnitude size = finite ? magnitude_of(output.values, output.complex ? 2 : 1) : Magnitude{};
  const double input_rms = magnitude_of(input.values, input.complex ? 2 : 1).rms;
  const double rounding = std::max(1e-12, 16 * format_of(reading.precision).unit_roundoff);

  std::vector<Screened> screened;
  screened.reserve(conventions.size());
  for (std::size_t i = 0; i < conventions.size(); ++i) {
    double worst = 0;
    for (std::size_t place = 0; place < places.size(); ++place) {
      // Where our own sum overflowed, it rules nothing out.
      if (finite && is_finite_sample(expected[i][place]))
        worst = std::max(worst, std::abs(actual[place] - expected[i][place]));
    }
    // To rule out what would pass is a false accusation. So this takes the bound of a flat
    // spectrum, which is the widest, and doubles it, since the true peak may be above the output's.
    const double allowed =
        2 * Tolerance(conventions[i], {}).bound(input_rms, {size.rms, size.rms}).linf;
    screened.push_back({finite && worst <= (allowed + sampling_error) * size.peak,
                        std::max(rounding, size.peak > 0 ? worst / size.peak : 1),
                        unlikeness_of(conventions[i], expected[i], actual, output, places)});
  }
  return screened;
}

}  // namespace fftcheck
