// The part of a sketch that shows at which frequencies the error sits.
#include <complex>

#include "cases/layout.hpp"
#include "reference/sketch/sketch.hpp"
#include "reference/transform/transform.hpp"

namespace fftcheck {
namespace {

// Two more long double transforms of this many points take some seconds.
constexpr std::int64_t max_transformed_points = 1 << 24;

// Sums of squares, kept relative to the largest term so that they neither overflow nor vanish.
class Energies {
 public:
  explicit Energies(std::int64_t bins) : sums_(bins) {}

  void add(std::int64_t bin, double amplitude, double weight) {
    if (amplitude > unit_) {
      const double shrink = unit_ / (2 * amplitude);
      for (double& sum : sums_) sum *= shrink * shrink;
      unit_ = 2 * amplitude;
    }
    if (amplitude > 0) sums_[bin] += weight * (amplitude / unit_) * (amplitude / unit_);
  }

  // An empty bin has no value.
  Levels rms(const std::vector<double>& weights) const {
    std::vector<double> values(sums_.size());
    for (std::size_t bin = 0; bin < values.size(); ++bin)
      values[bin] = weights[bin] > 0 ? unit_ * std::sqrt(sums_[bin] / weights[bin]) : std::nan("");
    return logarithmic_levels(values);
  }

 private:
  std::vector<double> sums_;
  double unit_ = 0;
};

// The spectra of the expected output and of the error, as a forward `step` lays them out.
struct Spectra {
  Case step;
  std::span<const double> expected, error;
  Layout layout = output_layout(step);

  std::complex<double> at(std::span<const double> values, std::int64_t i) const {
    return layout.complex ? std::complex(values[2 * i], values[2 * i + 1]) : values[i];
  }
  std::int64_t highest(std::size_t axis) const {
    return layout.complex ? step.shape[axis] / 2 : step.shape[axis] - 1;
  }
  std::int64_t frequency(std::size_t axis, std::int64_t index) const {
    return layout.complex ? std::min(index, step.shape[axis] - index) : index;
  }

  // Calls visit(index, absolute frequencies, weight). A halved spectrum leaves out the mirror
  // images of most elements, which therefore weigh double.
  template <class Visit>
  void for_each(const Visit& visit) const {
    Shape position(step.shape.size()), k(position.size());
    for (std::int64_t i = 0, n = layout.item_elements(); i < n; ++i) {
      for (std::size_t axis = 0; axis < k.size(); ++axis) k[axis] = frequency(axis, position[axis]);
      const bool twice = has_halved_output(step.kind) && 2 * k.back() % step.shape.back() != 0;
      visit(i, k, twice ? 2.0 : 1.0);
      advance(position, layout.extents);
    }
  }
};

std::int64_t rounded_length(const Shape& k) {
  double squares = 0;
  for (const std::int64_t each : k)
    squares += static_cast<double>(each) * static_cast<double>(each);
  return std::llround(std::sqrt(squares));
}

SketchView radial_spectra(const Spectra& spectra) {
  Shape corner(spectra.step.shape.size());
  for (std::size_t axis = 0; axis < corner.size(); ++axis) corner[axis] = spectra.highest(axis);
  const Stretch shells = whole_axis(0, rounded_length(corner) + 1, line_cells);
  Energies expected(shells.cells), actual(shells.cells), difference(shells.cells);
  std::vector<double> weights(shells.cells);
  spectra.for_each([&](std::int64_t i, const Shape& k, double weight) {
    const std::int64_t bin = shells.cell_of(rounded_length(k));
    const auto right = spectra.at(spectra.expected, i), error = spectra.at(spectra.error, i);
    expected.add(bin, std::abs(right), weight);
    actual.add(bin, std::abs(right + error), weight);
    difference.add(bin, std::abs(error), weight);
    weights[bin] += weight;
  });
  return {{}, shells, expected.rms(weights), actual.rms(weights), difference.rms(weights)};
}

SketchView spectrum_map(const Spectra& spectra, std::size_t down, std::size_t across) {
  SketchView map{whole_axis(down, spectra.highest(down) + 1, map_cells),
                 whole_axis(across, spectra.highest(across) + 1, map_cells)};
  std::vector<double> cells(map.rows.cells * map.columns.cells);
  spectra.for_each([&](std::int64_t i, const Shape& k, double /*weight*/) {
    double& cell =
        cells[map.rows.cell_of(k[down]) * map.columns.cells + map.columns.cell_of(k[across])];
    cell = std::max(cell, std::abs(spectra.at(spectra.error, i)));
  });
  map.difference = logarithmic_levels(cells);
  return map;
}

// `unit` is about the size of the error's largest element.
AxisProfile profile_of(const Spectra& spectra, std::size_t axis, double unit) {
  AxisProfile profile{whole_axis(axis, spectra.highest(axis) + 1, line_cells)};
  std::vector<double> energy(profile.frequencies.length), shares(profile.frequencies.cells);
  double total = 0;
  spectra.for_each([&](std::int64_t i, const Shape& k, double weight) {
    const double term = weight * std::norm(spectra.at(spectra.error, i) / unit);
    energy[k[axis]] += term;
    total += term;
  });
  for (std::int64_t k = 0; k < std::ssize(energy); ++k)
    shares[profile.frequencies.cell_of(k)] += energy[k] / total;
  profile.shares = linear_levels(shares);
  profile.peak_frequency = std::max_element(energy.begin(), energy.end()) - energy.begin();
  profile.peak_share = energy[profile.peak_frequency] / total;
  profile.peak_is_nyquist =
      spectra.layout.complex && 2 * profile.peak_frequency == spectra.step.shape[axis];
  return profile;
}

void describe(Sketch& sketch, const Spectra& spectra) {
  sketch.radial = radial_spectra(spectra);
  if (sketch.slice)
    sketch.spectrum_map =
        spectrum_map(spectra, sketch.slice->rows.axis, sketch.slice->columns.axis);
  double unit = 0;
  for (const double value : spectra.error) unit = std::max(unit, std::abs(value));
  for (std::size_t axis = 0; unit > 0 && axis < sketch.extents.size(); ++axis)
    if (spectra.step.shape[axis] > 1) sketch.profiles.push_back(profile_of(spectra, axis, unit));
}

}  // namespace

void add_spectra(Sketch& sketch, const WrongOutput& evidence, int threads) {
  const Case& step = evidence.step;
  sketch.spectral = !reads_spectrum(step) && step.kind != Kind::dct3 && step.kind != Kind::dst3;
  if (!sketch.spectral && points(step) > max_transformed_points) return;
  Array<double> error(evidence.actual.size());
  for (std::size_t i = 0; i < error.size(); ++i) {
    error[i] = tamed(evidence.actual[i] - evidence.expected[i]);
    if (std::isnan(error[i])) return;
  }
  if (sketch.spectral) return describe(sketch, {step, evidence.expected, error});
  // As f32, because the doubles that it then returns are plenty for a picture.
  const Step forward(
      Case{is_complex(step.kind) ? Kind::c2c : Kind::r2c, Precision::f32, step.shape});
  error = exact_transform(forward, error, threads).high;
  describe(sketch, {forward, exact_transform(forward, evidence.expected, threads).high, error});
}

}  // namespace fftcheck
