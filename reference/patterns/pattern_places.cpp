// Patterns in where the wrong elements lie.
#include <fmt/core.h>

#include <algorithm>

#include "cases/input/position.hpp"
#include "core/text.hpp"
#include "reference/patterns/pattern.hpp"

namespace fftcheck {
namespace {

using Indices = std::vector<std::int64_t>;

// A c2r output is in real space. There, an error in the DC plane of the spectrum is constant along
// the last axis, and one in the Nyquist plane alternates in sign.
std::optional<std::pair<bool, bool>> planes_behind_real_error(const ErrorView& view) {
  const std::int64_t row = view.extents().back();
  if (!has_halved_input(view.step().kind) || row < 6) return std::nullopt;
  bool dc = false, nyquist = false;
  for (std::int64_t i = 0; i < view.size(); ++i) {
    const std::int64_t column = i % row;
    if (!view.negligible(view.error(i) - view.error(i - column + column % 2), 2))
      return std::nullopt;
    if (column != 1) continue;
    dc |= !view.negligible(view.error(i) + view.error(i - 1), 2);
    nyquist |= !view.negligible(view.error(i) - view.error(i - 1), 2);
  }
  return std::pair(dc, nyquist);
}

std::optional<std::pair<bool, bool>> planes_of_spectrum(const ErrorView& view, const Indices& bad) {
  const std::int64_t length = view.step().shape.back();
  if (!view.complex() || length < 6) return std::nullopt;
  bool dc = false, nyquist = false;
  for (const auto i : bad) {
    const std::int64_t column = i % view.extents().back();
    if (!in_symmetric_plane(column, length)) return std::nullopt;
    (column == 0 ? dc : nyquist) = true;
  }
  // One element of a whole plane is better told by its position.
  if (bad.size() == 1 && view.size() > view.extents().back()) return std::nullopt;
  return std::pair(dc, nyquist);
}

std::optional<Pattern> symmetric_planes(const ErrorView& view, const Indices& bad) {
  const auto planes =
      view.complex() ? planes_of_spectrum(view, bad) : planes_behind_real_error(view);
  if (!planes || !(planes->first || planes->second)) return std::nullopt;
  const bool both = planes->first && planes->second;
  return Pattern{"dc-nyquist",
                 fmt::format("all of the error lies in the {} {}{} of the last axis",
                             both            ? "DC and Nyquist"
                             : planes->first ? "DC"
                                             : "Nyquist",
                             view.extents().size() == 1 ? "bin" : "plane", both ? "s" : "")};
}

// A box, or a stretch of the flat array, that the wrong elements nearly fill.
std::optional<Pattern> region(const ErrorView& view, const Indices& bad) {
  const auto fills = [&](std::int64_t volume) {
    return 10 * std::ssize(bad) >= 9 * volume && 10 * volume <= 9 * view.size();
  };
  const Shape& extents = view.extents();
  Shape low = extents, high(extents.size(), 0);
  for (const auto i : bad) {
    const Position at = Position::at(extents, i);
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      low[axis] = std::min(low[axis], at.along[axis]);
      high[axis] = std::max(high[axis], at.along[axis]);
    }
  }
  std::int64_t volume = 1;
  std::vector<std::string> ranges;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    volume *= high[axis] - low[axis] + 1;
    ranges.push_back(low[axis] == high[axis] ? std::to_string(low[axis])
                                             : fmt::format("{} to {}", low[axis], high[axis]));
  }
  if (bad.size() == 1 && view.size() > 1) {
    return Pattern{"region", fmt::format("only element [{}] is wrong", join(ranges, ", "))};
  }
  if (fills(volume))
    return Pattern{"region", fmt::format("only elements [{}] are wrong", join(ranges, ", "))};
  if (fills(bad.back() - bad.front() + 1)) {
    return Pattern{"region", fmt::format("only elements {} to {}, counted row by row, are wrong",
                                         position_name(extents, bad.front()),
                                         position_name(extents, bad.back()))};
  }
  return std::nullopt;
}

// The same places in each of at least four periods.
std::optional<Pattern> periodic(const ErrorView& view, const Indices& bad) {
  if (std::ssize(bad) == view.size()) return std::nullopt;
  for (std::size_t per_period = 1; per_period <= 256 && 4 * per_period <= bad.size();
       ++per_period) {
    const std::int64_t period = bad[per_period] - bad[0];
    bool repeats = period > static_cast<std::int64_t>(per_period) && bad[0] < period &&
                   bad[bad.size() - per_period] + period >= view.size();
    for (std::size_t i = per_period; repeats && i < bad.size(); ++i)
      repeats = bad[i] - bad[i - per_period] == period;
    if (repeats) {
      return Pattern{"periodic", fmt::format("{} in every {} {} wrong, from element {} on",
                                             count_of(per_period, "element"), period,
                                             per_period == 1 ? "is" : "are",
                                             position_name(view.extents(), bad[0]))};
    }
  }
  return std::nullopt;
}

// Small beside the signal, and spread like noise: for Gaussian noise the mean of the absolute
// value is 0.8 to 0.9 of the RMS, and for an error in few places far less.
std::optional<Pattern> precision_loss(const ErrorView& view) {
  double squares = 0, sizes = 0, signal = 0;
  for (std::int64_t i = 0; i < view.size(); ++i) {
    const double square = std::norm(view.error(i) / view.tolerance());
    squares += square;
    sizes += std::sqrt(square);
    signal += std::norm(view.expected(i) / view.tolerance());
  }
  const double relative = std::sqrt(squares / signal);
  const double evenness = sizes / std::sqrt(squares * static_cast<double>(view.size()));
  if (view.size() < 8 || !(relative < 0.05 && evenness > 0.5)) return std::nullopt;
  // Ordinary rounding noise is spread like that too, around a few bad elements.
  if (relative <= view.l2_bound()) return std::nullopt;
  const int digits = format_of(view.step().precision).digits;
  return Pattern{
      "precision-loss",
      fmt::format("a small error is spread over all elements: about {:.0f} of {} bits are right",
                  -std::log2(relative), digits)};
}

}  // namespace

std::optional<Pattern> pattern_of_places(const ErrorView& view) {
  Indices bad;
  bool clear_cut = false;
  for (std::int64_t i = 0; i < view.size(); ++i) {
    if (!view.negligible(view.error(i))) bad.push_back(i);
    clear_cut |= !view.negligible(view.error(i), 2);
  }
  // Where every error is near the tolerance, which ones cross it is chance.
  if (clear_cut) {
    for (const auto search : {symmetric_planes, region, periodic}) {
      if (auto pattern = search(view, bad)) return pattern;
    }
  }
  return precision_loss(view);
}

}  // namespace fftcheck
