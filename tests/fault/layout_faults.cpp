// Faults in where a library reads and writes.
#include <algorithm>
#include <cmath>
#include <functional>

#include "cases/input/packing.hpp"
#include "cases/input/position.hpp"
#include "cases/layout.hpp"
#include "tests/fault/modelled.hpp"

namespace fftcheck::fault {
namespace {

std::vector<std::int64_t> addresses(const Layout& layout) {
  const std::int64_t item = layout.item_elements();
  std::vector<std::int64_t> all(layout.batch * item);
  for (std::int64_t i = 0; i < std::ssize(all); ++i) {
    const Position at = Position::at(layout.extents, i % item);
    all[i] = layout.offset + i / item * layout.distance;
    for (std::size_t axis = 0; axis < layout.extents.size(); ++axis)
      all[i] += at.along[axis] * layout.strides[axis];
  }
  return all;
}

// What is read in one layout, of values that were written in another.
std::vector<Complex> through_memory(const std::vector<Complex>& values, const Layout& written,
                                    const Layout& read) {
  const auto to = addresses(written), from = addresses(read);
  const std::int64_t last = std::max(to.back(), from.back());
  std::vector<Complex> memory(last + 1, leave_unwritten()), seen(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) memory.at(to[i]) = values[i];
  for (std::size_t i = 0; i < values.size(); ++i) seen[i] = memory.at(from[i]);
  return seen;
}

// Turns a layout into the one that the library believes in.
using Mistake = void (*)(const Case&, Layout&);

ValueFault on_reading(Mistake mistake) {
  return [mistake](const Fault&, Execution& run) {
    const Layout right = input_layout(run.step);
    Layout believed = right;
    mistake(run.step, believed);
    if (addresses(believed) == addresses(right)) return;
    run.input = through_memory(run.input, right, believed);
    recompute(run);
  };
}

// Writes that miss the output are lost, which only makes the fault harder to see.
ValueFault on_writing(Mistake mistake) {
  return [mistake](const Fault&, Execution& run) {
    Layout believed = output_layout(run.step);
    mistake(run.step, believed);
    run.output = through_memory(run.output, believed, output_layout(run.step));
  };
}

void unit_stride(const Case& /*step*/, Layout& layout) { layout.strides.back() = 1; }
void no_offset(const Case& /*step*/, Layout& layout) { layout.offset = 0; }

void packed_batch(const Case& /*step*/, Layout& layout) {
  if (layout.distance > layout.item_span()) layout.distance = layout.item_span();
}

void row_major(const Case& /*step*/, Layout& layout) {
  if (std::is_sorted(layout.strides.begin(), layout.strides.end(), std::greater<>())) return;
  std::int64_t stride = 1;
  for (std::size_t axis = layout.extents.size(); axis-- > 0; stride *= layout.extents[axis])
    layout.strides[axis] = stride;
}

void long_interleaved(const Case& step, Layout& layout) {
  if (points(step) < 4096 || layout.batch == 1 || layout.distance != 1) return;
  layout.distance = layout.item_elements();
  layout.strides.back() = 1;
}

// n + 2 is right only for even n.
void even_row_padding(const Case& step, Layout& layout) {
  if (step.kind == Kind::r2c && step.inplace && step.shape.size() == 2)
    layout.strides[0] = step.shape[1] + 2;
}

void unit_axis_distance(const Case& step, Layout& layout) {
  if (step.shape.size() > 1 && step.shape.front() == 1) layout.distance = 1;
}

// Clears the whole span of the output before it is written.
void clear_gaps(const Fault& /*fault*/, Execution& run) {
  const Layout out = output_layout(run.step);
  if (run.step.inplace) return;
  std::fill_n(run.to.data() + guard_bytes + out.offset * out.element_bytes(),
              out.item_span() * out.element_bytes(), std::byte{0});
}

// A vector load runs past the input, and its spare lane is multiplied by zero.
void read_past_end(const Fault& /*fault*/, Execution& run) {
  if (run.input.size() % 4 == 0) return;
  double beyond = 0;
  decode(run.step.precision, run.from.data() + run.from.size() - guard_bytes, 1, &beyond);
  run.output.back() += 0 * beyond;
}

void leave_from(std::size_t first, Execution& run) {
  for (std::size_t i = first; i < run.output.size(); ++i) run.output[i] = leave_unwritten();
}

// The count of work-groups of 256 is rounded down.
void drop_last_group(const Fault& /*fault*/, Execution& run) {
  if (run.output.size() > 256) leave_from(run.output.size() / 256 * 256, run);
}

// The least limit that Vulkan promises for a grid, and CUDA's for its second and third axes.
void limit_grid(const Fault& /*fault*/, Execution& run) {
  leave_from(65535 * output_layout(run.step).item_elements(), run);
}

// The closing transpose of the four-step algorithm is left out.
void skip_reordering(const Fault& /*fault*/, Execution& run) {
  constexpr std::int64_t rows = 256;
  const std::int64_t n = run.step.shape.back();
  if (run.step.kind != Kind::c2c || n <= 8192 || n % rows != 0) return;
  const auto right = run.output;
  for (std::int64_t i = 0; i < std::ssize(right); ++i)
    run.output[i - i % n + i % rows * (n / rows) + i % n / rows] = right[i];
}

}  // namespace

ValueFaults layout_faults() {
  return {
      {"ignore-stride", on_reading(unit_stride)},
      {"ignore-offset", on_reading(no_offset)},
      {"even-row-padding", on_reading(even_row_padding)},
      {"unit-axis-distance", on_reading(unit_axis_distance)},
      {"ignore-distance", on_writing(packed_batch)},
      {"ignore-axis-order", on_writing(row_major)},
      {"long-interleaved", on_writing(long_interleaved)},
      {"clear-gaps", clear_gaps},
      {"read-past-end", read_past_end},
      {"drop-last-group", drop_last_group},
      {"limit-grid", limit_grid},
      {"skip-reordering", skip_reordering},
  };
}

}  // namespace fftcheck::fault
