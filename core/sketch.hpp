// A small, quantised picture of a wrong output, so that it can be drawn without the device.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace fftcheck {

// Numbers at one byte each.
struct Levels {
  static constexpr int middle = 127, top = 254, not_finite = 255;

  // With a floor, codes 1 to `top` run from it to `peak` in equal ratios, and 0 is anything less.
  // Without one, codes 0 to `top` run from -peak to peak in equal steps.
  double peak = 0;
  double floor = 0;
  std::vector<std::uint8_t> codes;

  double operator[](std::size_t i) const {
    const int code = codes[i];
    if (code == not_finite) return std::numeric_limits<double>::quiet_NaN();
    if (floor <= 0) return peak * ((code - middle) / double{middle});
    return code == 0 ? 0 : floor * std::pow(peak / floor, (code - 1) / double{top - 1});
  }
};

// `length` indices or frequencies from `first` on, along one axis, shared evenly among `cells`.
struct Stretch {
  std::int64_t axis = 0;
  std::int64_t first = 0;
  std::int64_t length = 1;
  std::int64_t cells = 1;

  std::int64_t cell_of(std::int64_t index) const { return (index - first) * cells / length; }
};

// Row-major cells. A line has one row. The layers that a view lacks are empty.
struct SketchView {
  Stretch rows, columns;
  Levels expected, actual, difference;
};

struct SketchElement {
  std::vector<std::int64_t> position;
  std::vector<double> expected, actual;  // one number, or the real and imaginary parts
};

// How the error's energy is shared among the absolute frequencies of one axis.
struct AxisProfile {
  Stretch frequencies;
  Levels shares;
  std::int64_t peak_frequency = 0;
  double peak_share = 0;
  bool peak_is_nyquist = false;
};

struct Sketch {
  std::int64_t item = 0;  // of the batch
  std::vector<std::int64_t> extents;
  bool imaginary =
      false;  // `line` and `slice` show that part, as the worst element erred most in it
  bool spectral = false;  // the output is a spectrum itself
  double tolerance = 0;   // the absolute error that one element may have
  std::int64_t wrong_elements = 0;
  std::vector<SketchElement> worst;  // the worst first

  // Through the worst element. Each cell has two codes, its least and its greatest value.
  SketchView line;
  // Around the worst element, one cell for each, so that fine stripes survive.
  std::optional<SketchView> slice;
  // The largest absolute difference behind each cell, over the whole item.
  std::optional<SketchView> error_map;

  // These are left out where the output is not finite, or is too large to transform again.
  std::optional<SketchView> radial;        // RMS amplitude by the length of the frequency vector
  std::optional<SketchView> spectrum_map;  // the largest amplitude, by absolute frequency
  std::vector<AxisProfile> profiles;

  // About what it takes in a report.
  std::size_t bytes() const {
    std::size_t codes = 0;
    const auto add = [&](const SketchView& view) {
      codes += view.expected.codes.size() + view.actual.codes.size() + view.difference.codes.size();
    };
    add(line);
    for (const auto* view : {&slice, &error_map, &radial, &spectrum_map})
      if (*view) add(**view);
    for (const auto& profile : profiles) codes += profile.shares.codes.size();
    return 2000 + codes / 3 * 4;
  }
};

}  // namespace fftcheck
