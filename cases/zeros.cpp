#include "cases/zeros.hpp"

#include <fmt/core.h>

#include <cmath>

namespace fftcheck {
namespace {

// Each frequency on such an axis has a mirror image, and a real signal has both or neither.
bool must_be_symmetric(const Case& c, const ZeroRange& range) {
  return (has_halved_input(c.kind) || (has_halved_output(c.kind) && c.roundtrip)) &&
         range.axis + 1 < std::ssize(c.shape);
}

void stretch(ZeroRange& range, std::int64_t extent, bool symmetric) {
  const auto moved = [&](std::int64_t edge) {
    const double share = static_cast<double>(edge) / static_cast<double>(range.extent);
    return edge == range.extent ? extent
                                : static_cast<std::int64_t>(share * static_cast<double>(extent));
  };
  range.from = range.from == 0 ? 0 : std::max<std::int64_t>(1, moved(range.from));
  range.to = symmetric ? extent - range.from : std::max(range.from, moved(range.to + 1) - 1);
}

void settle_ranges(const Case& c, Zeros& zeros, bool spectral) {
  const char* name = spectral ? "freqzeros" : "zeros";
  const auto rank = std::ssize(c.shape);
  for (ZeroRange& range : zeros) {
    if (range.axis < -rank || range.axis >= rank) {
      throw InapplicableError(fmt::format("'{}' names axis {}, but the shape's axes are 0 to {}",
                                          name, range.axis, rank - 1));
    }
    if (range.axis < 0) range.axis += rank;
    const std::int64_t length = c.shape[range.axis];
    const bool halved = spectral && is_halved(c.kind) && range.axis == rank - 1;
    const std::int64_t extent = halved ? length / 2 + 1 : length;
    const bool symmetric = spectral && must_be_symmetric(c, range);
    if (range.extent != 0 && range.extent != extent) stretch(range, extent, symmetric);
    range.extent = extent;
    if (range.to >= extent || range.from > range.to) {
      throw InapplicableError(
          fmt::format("'{}' must stay within 0..{} on axis {}, with both ends included", name,
                      extent - 1, range.axis));
    }
    if (range.to - range.from + 1 == extent) {
      throw InapplicableError(fmt::format(
          "'{}' covers the whole of axis {}, which leaves nothing to check; use a shorter range",
          name, range.axis));
    }
    if (symmetric && range.from + range.to != extent) {
      throw InapplicableError(
          fmt::format("the spectrum of a real signal is symmetric, so the ends of 'freqzeros' on "
                      "axis {} must add up to {}",
                      range.axis, extent));
    }
  }
  std::ranges::sort(zeros, {}, &ZeroRange::axis);
  const auto twice = std::ranges::adjacent_find(zeros, {}, &ZeroRange::axis);
  if (twice != zeros.end())
    throw UsageError(fmt::format("'{}' names axis {} twice; give it one range", name, twice->axis));
}

}  // namespace

void settle_zeros(Case& c) {
  settle_ranges(c, c.zeros, false);
  settle_ranges(c, c.freqzeros, true);
}

void insert_axis_in_zeros(Case& c, std::size_t axis) {
  for (Zeros* zeros : {&c.zeros, &c.freqzeros}) {
    for (ZeroRange& range : *zeros)
      range.axis += range.axis >= static_cast<std::int64_t>(axis) ? 1 : 0;
  }
}

void erase_axis_from_zeros(Case& c, std::size_t axis) {
  const auto gone = static_cast<std::int64_t>(axis);
  for (Zeros* zeros : {&c.zeros, &c.freqzeros}) {
    std::erase_if(*zeros, [&](const ZeroRange& range) { return range.axis == gone; });
    for (ZeroRange& range : *zeros) range.axis -= range.axis > gone ? 1 : 0;
  }
}

void for_each_zero_run(const Zeros& zeros, const Layout& side, std::int64_t items,
                       const std::function<void(std::int64_t, std::int64_t)>& visit) {
  for (const ZeroRange& range : zeros) {
    std::int64_t step = 1;
    for (auto axis = range.axis + 1; axis < std::ssize(side.extents); ++axis)
      step *= side.extents[axis];
    for (std::int64_t start = 0; start < items * side.item_elements(); start += step * range.extent)
      visit(start + range.from * step, (range.to - range.from + 1) * step);
  }
}

double excuse(const Zeros& zeros, const Layout& side, std::span<const double> expected,
              std::span<double> actual) {
  if (zeros.empty()) return 1;
  const int size = side.components();
  for_each_zero_run(zeros, side, std::ssize(actual) / side.item_scalars(),
                    [&](auto first, auto count) {
                      std::copy_n(&expected[first * size], count * size, &actual[first * size]);
                    });
  const auto peak_of = [](std::span<const double> values) {
    return std::abs(std::ranges::max(values, {}, [](double v) { return std::abs(v); }));
  };
  const auto scalars = static_cast<std::size_t>(side.item_scalars());
  std::vector<double> judged(expected.begin(), expected.end());
  blank<double>(zeros, side, judged);
  double share = 0;
  for (std::size_t start = 0; start < judged.size(); start += scalars) {
    if (const double peak = peak_of(expected.subspan(start, scalars)); peak > 0)
      share = std::max(share, peak_of(std::span(judged).subspan(start, scalars)) / peak);
  }
  return share;
}

}  // namespace fftcheck
