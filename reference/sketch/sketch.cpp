#include "reference/sketch/sketch.hpp"

#include <numeric>

#include "reference/patterns/pattern.hpp"

namespace fftcheck {
namespace {

constexpr std::size_t listed_elements = 8;
constexpr std::int64_t slice_side = 64;
constexpr double infinity = std::numeric_limits<double>::infinity();

double finite_peak(std::span<const double> values) {
  double peak = 0;
  for (const double value : values)
    if (std::isfinite(value)) peak = std::max(peak, std::abs(value));
  return peak;
}

// Infinite where the output is not finite, so that it outranks any other.
double error_size(const ErrorView& view, std::int64_t i) {
  const auto error = view.error(i);
  const double size = std::hypot(tamed(error.real()), tamed(error.imag()));
  if (std::isnan(size)) return infinity;
  return size;
}

Shape position_of(std::int64_t index, const Shape& extents) {
  Shape position(extents.size());
  for (std::size_t axis = extents.size(); axis-- > 0; index /= extents[axis])
    position[axis] = index % extents[axis];
  return position;
}

void add_worst_elements(Sketch& sketch, const ErrorView& view) {
  std::vector<std::pair<double, std::int64_t>> worst;
  for (std::int64_t i = 0, n = view.size(); i < n; ++i) {
    const double size = error_size(view, i);
    if (size > view.tolerance()) ++sketch.wrong_elements;
    if (!worst.empty() && size == 0) continue;
    if (worst.size() == listed_elements && size <= worst.back().first) continue;
    const auto lesser =
        std::find_if(worst.begin(), worst.end(), [&](const auto& w) { return w.first < size; });
    worst.insert(lesser, {size, i});
    worst.resize(std::min(worst.size(), listed_elements));
  }
  const auto parts = [&](ErrorView::Complex z) {
    return view.complex() ? std::vector{z.real(), z.imag()} : std::vector{z.real()};
  };
  for (const auto& [size, i] : worst) {
    if (size == 0 && !sketch.worst.empty()) break;
    sketch.worst.push_back(
        {position_of(i, view.extents()), parts(view.expected(i)), parts(view.actual(i))});
  }
  const auto error = view.error(worst.front().second);
  sketch.imaginary =
      std::isfinite(error.real()) && !(std::abs(error.imag()) <= std::abs(error.real()));
}

// Fills a view's three layers with one part of some elements.
class Layers {
 public:
  Layers(const Sketch& sketch, const ErrorView& view) : sketch_(sketch), view_(view) {}

  void add_element(const Shape& position) {
    const auto values = at(position);
    for (std::size_t k = 0; k < values.size(); ++k) layers_[k].push_back(values[k]);
  }

  // Widens the least and greatest values of a cell. A NaN stays.
  void add_to_envelope(std::size_t cell, const Shape& position) {
    const auto values = at(position);
    for (std::size_t k = 0; k < values.size(); ++k) {
      layers_[k].resize(2 * cell + 2, values[k]);
      double &least = layers_[k][2 * cell], &greatest = layers_[k][2 * cell + 1];
      if (values[k] < least || std::isnan(values[k])) least = values[k];
      if (values[k] > greatest || std::isnan(values[k])) greatest = values[k];
    }
  }

  SketchView finish(const Stretch& rows, const Stretch& columns) const {
    return {rows, columns, linear_levels(layers_[0]), linear_levels(layers_[1]),
            linear_levels(layers_[2])};
  }

 private:
  std::array<double, 3> at(const Shape& position) const {
    std::int64_t i = 0;
    for (std::size_t axis = 0; axis < position.size(); ++axis)
      i = i * sketch_.extents[axis] + position[axis];
    const auto part = [&](auto z) { return tamed(sketch_.imaginary ? z.imag() : z.real()); };
    return {part(view_.expected(i)), part(view_.actual(i)), part(view_.error(i))};
  }

  const Sketch& sketch_;
  const ErrorView& view_;
  std::array<std::vector<double>, 3> layers_;
};

SketchView line_along(std::size_t axis, const Sketch& sketch, const ErrorView& view) {
  const Stretch columns = whole_axis(axis, sketch.extents[axis], line_cells);
  Layers layers(sketch, view);
  Shape position = sketch.worst.front().position;
  for (position[axis] = 0; position[axis] < columns.length; ++position[axis])
    layers.add_to_envelope(columns.cell_of(position[axis]), position);
  return layers.finish({}, columns);
}

SketchView slice_across(std::size_t down, std::size_t across, const Sketch& sketch,
                        const ErrorView& view) {
  Shape position = sketch.worst.front().position;
  const auto window = [&](std::size_t axis) {
    const std::int64_t extent = sketch.extents[axis], length = std::min(extent, slice_side);
    return Stretch{static_cast<std::int64_t>(axis),
                   std::clamp<std::int64_t>(position[axis] - length / 2, 0, extent - length),
                   length, length};
  };
  const Stretch rows = window(down), columns = window(across);
  Layers layers(sketch, view);
  for (std::int64_t cell = 0; cell < rows.length * columns.length; ++cell) {
    position[down] = rows.first + cell / columns.length;
    position[across] = columns.first + cell % columns.length;
    layers.add_element(position);
  }
  return layers.finish(rows, columns);
}

SketchView error_map(std::size_t down, std::size_t across, const ErrorView& view) {
  const Shape& extents = view.extents();
  SketchView map{whole_axis(down, extents[down], map_cells),
                 whole_axis(across, extents[across], map_cells)};
  std::vector<double> cells(map.rows.cells * map.columns.cells);
  Shape position(extents.size());
  for (std::int64_t i = 0, n = view.size(); i < n; ++i, advance(position, extents)) {
    double& cell = cells[map.rows.cell_of(position[down]) * map.columns.cells +
                         map.columns.cell_of(position[across])];
    cell = std::max(cell, error_size(view, i));
  }
  map.difference = logarithmic_levels(cells);
  return map;
}

// The longest first; of equals, the one that is faster in memory.
std::vector<std::size_t> axes_by_length(const Shape& shape) {
  std::vector<std::size_t> axes(shape.size());
  std::iota(axes.rbegin(), axes.rend(), 0);
  std::stable_sort(axes.begin(), axes.end(), [&](auto a, auto b) { return shape[a] > shape[b]; });
  return axes;
}

template <class Code>
std::vector<std::uint8_t> codes_of(std::span<const double> values, const Code& code) {
  std::vector<std::uint8_t> codes;
  codes.reserve(values.size());
  for (const double value : values) {
    codes.push_back(static_cast<std::uint8_t>(std::isfinite(value) ? std::lround(code(value))
                                                                   : Levels::not_finite));
  }
  return codes;
}

}  // namespace

Levels linear_levels(std::span<const double> values) {
  const double peak = finite_peak(values);
  return {peak, 0, codes_of(values, [&](double value) {
            return Levels::middle * (1 + (peak > 0 ? value / peak : 0));
          })};
}

Levels logarithmic_levels(std::span<const double> values) {
  const double peak = finite_peak(values);
  // Wide enough to show f64's rounding noise under an error as large as the signal.
  const double lowest = peak * 1e-20;
  if (lowest == 0) return linear_levels(values);
  double floor = peak / 10;
  for (const double value : values)
    if (value >= lowest) floor = std::min(floor, value);
  return {peak, floor, codes_of(values, [&](double value) {
            if (value < floor) return 0.0;
            return 1 + (Levels::top - 1) * std::log(value / floor) / std::log(peak / floor);
          })};
}

Sketch make_sketch(const WrongOutput& evidence, int threads) {
  const ErrorView view(evidence);
  Sketch sketch{evidence.item, view.extents()};
  sketch.tolerance = evidence.tolerance;
  add_worst_elements(sketch, view);
  const auto axes = axes_by_length(evidence.step.shape);
  sketch.line = line_along(axes[0], sketch, view);
  if (axes.size() > 1 && sketch.extents[axes[1]] > 1) {
    const auto [down, across] = std::minmax(axes[0], axes[1]);
    sketch.slice = slice_across(down, across, sketch, view);
    if (sketch.slice->rows.length * sketch.slice->columns.length < view.size())
      sketch.error_map = error_map(down, across, view);
  }
  add_spectra(sketch, evidence, threads);
  return sketch;
}

}  // namespace fftcheck
