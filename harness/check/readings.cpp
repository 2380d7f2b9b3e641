#include "harness/check/readings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fftcheck {
namespace {

// torch.view_as_real gives this form, and so does a C program that saves an array of pairs.
bool take_as_pairs(HeldArray& array, std::string_view side, std::vector<std::string>& notes) {
  if (array.complex || array.shape.size() < 2 || array.shape.back() != 2) return false;
  array.shape.pop_back();
  array.complex = true;
  notes.push_back(
      fmt::format("The last axis of the {} is read as real and imaginary parts. To check it with "
                  "a case, save a[..., 0] + 1j * a[..., 1].",
                  side));
  return true;
}

// A MATLAB vector has two axes, and its partner may be a row, a column or a NumPy vector.
Reading without_unit_axes(Reading reading) {
  for (Shape* shape : {&reading.input.shape, &reading.output.shape}) {
    std::erase(*shape, 1);
    if (shape->empty()) shape->push_back(1);
  }
  reading.notes.emplace_back(
      "Axes of length 1 are left out. To check the arrays with a case, save a.squeeze().");
  return reading;
}

bool has_usable_rank(const Reading& reading) {
  const std::size_t rank = reading.input.shape.size();
  return rank == reading.output.shape.size() && rank >= 1 && rank <= max_rank;
}

bool unit_axes_line_up(const Reading& reading) {
  return std::ranges::equal(reading.input.shape, reading.output.shape,
                            [](auto in, auto out) { return (in == 1) == (out == 1); });
}

}  // namespace

std::vector<Reading> readings_of(const NpyArray& input, const NpyArray& output,
                                 Precision precision) {
  std::vector<Reading> readings;
  for (const bool input_pairs : {false, true}) {
    for (const bool output_pairs : {false, true}) {
      Reading reading{{input.header.shape, input.header.complex, input.values},
                      {output.header.shape, output.header.complex, output.values},
                      precision};
      if (input_pairs && !take_as_pairs(reading.input, "input", reading.notes)) continue;
      if (output_pairs && !take_as_pairs(reading.output, "output", reading.notes)) continue;
      if (has_usable_rank(reading)) {
        readings.push_back(reading);
        if (unit_axes_line_up(reading)) continue;
      }
      if (Reading squeezed = without_unit_axes(reading); has_usable_rank(squeezed))
        readings.push_back(std::move(squeezed));
    }
  }
  if (readings.empty() && input.header.shape.size() > max_rank) {
    throw UsageError(fmt::format(
        "the input has {} axes, above the limit of {}; join the axes that are not transformed, "
        "with reshape()",
        input.header.shape.size(), max_rank));
  }
  return readings;
}

}  // namespace fftcheck
