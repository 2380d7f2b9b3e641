#include "reports/sketch_words.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace fftcheck {
namespace {

// Among a few frequencies, one holds half of any error by chance.
bool is_concentrated(const AxisProfile& profile) {
  return profile.peak_share >= (profile.frequencies.length >= 8 ? 0.5 : 0.99);
}

std::string place_of(const AxisProfile& profile, std::int64_t rank) {
  const std::int64_t axis = profile.frequencies.axis;
  std::string place = fmt::format("{:.3g}% of the error's energy is at frequency {}",
                                  100 * profile.peak_share, profile.peak_frequency);
  if (rank > 1) place += fmt::format(" of axis {}", axis);
  if (!profile.peak_is_nyquist) return place;
  if (rank == 1) return place + ", the Nyquist frequency";
  return fmt::format("{}, {} Nyquist {}", place, axis == rank - 1 ? "the last axis's" : "its",
                     rank == 2 ? "line" : "plane");
}

}  // namespace

std::string elements_shown(const Sketch& sketch, const SketchView& view, bool with_rows) {
  std::vector<std::string> indices;
  for (const std::int64_t index : sketch.worst.front().position)
    indices.push_back(std::to_string(index));
  const auto span = [&](const Stretch& s) {
    indices[s.axis] = fmt::format("{}..{}", s.first, s.first + s.length - 1);
  };
  if (with_rows) span(view.rows);
  span(view.columns);
  const char* part = sketch.imaginary ? "imaginary part of " : "real part of ";
  return fmt::format("{}output[{}]{}", sketch.worst.front().expected.size() == 2 ? part : "",
                     join(indices, ", "),
                     sketch.item > 0 ? fmt::format(" in batch item {}", sketch.item) : "");
}

std::string where_in_spectrum(const Sketch& sketch) {
  if (!sketch.radial)
    return "No spectrum: the output is not finite, or too large to transform again";
  std::vector<std::string> places;
  for (const AxisProfile& profile : sketch.profiles)
    if (is_concentrated(profile)) places.push_back(place_of(profile, std::ssize(sketch.extents)));
  return places.empty() ? "No single frequency holds most of the error" : join(places, "; ");
}

}  // namespace fftcheck
