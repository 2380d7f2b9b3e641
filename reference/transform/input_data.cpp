
#include <algorithm>

#include "cases/input/generator.hpp"
#include "cases/input/packing.hpp"
#include "cases/input_spec.hpp"
#include "cases/layout.hpp"
#include "reference/transform/magnitude.hpp"
#include "reference/transform/transform.hpp"

namespace fftcheck {
namespace {

template <class Generate>
Array<double> generate_items(const Case& c, const Layout& layout, std::int64_t first_item,
                             std::int64_t items, int threads, Generate generate) {
  const std::int64_t size = layout.item_elements();
  Array<double> values(items * layout.item_scalars());
  parallel_for(items * size, array_grain, threads, [&](std::int64_t begin, std::int64_t end) {
    while (begin < end) {
      const std::int64_t count = std::min(end - begin, size - begin % size);
      generate(c, first_item + begin / size, begin % size,
               std::span(values).subspan(begin * layout.components(), count * layout.components()));
      begin += count;
    }
  });
  return values;
}

// The field with the filtered spectrum, scaled to an RMS of 1/4 like the other inputs.
Array<double> synthesise(const Case& c, std::int64_t first_item, std::int64_t items, int threads) {
  const Step backward(Case{inverse_kind(c.kind), Precision::f32, c.shape, c.kind == Kind::c2c});
  // On one thread: FFTW rounds differently on more, and the input must not depend on --jobs.
  Array<double> field =
      exact_transform(
          backward,
          generate_items(c, output_layout(c), first_item, items, threads, generate_spectrum), 1)
          .high;
  const Layout layout = input_layout(c);
  for (std::int64_t item = 0; item < items; ++item) {
    const auto values =
        std::span(field).subspan(item * layout.item_scalars(), layout.item_scalars());
    const double scale =
        0.25 * headroom_scale(c) / magnitude_of(values, layout.components(), threads).rms;
    for (double& value : values) value *= scale;
    round_all(c.precision, values);
  }
  return field;
}

}  // namespace

Array<double> make_input(const Case& c, std::int64_t first_item, std::int64_t items, int threads) {
  if (is_synthesised(c)) return synthesise(c, first_item, items, threads);
  return generate_items(c, input_layout(c), first_item, items, threads, generate_input);
}

Array<double> make_filter(const Case& c, int threads) {
  const Case all_pass{.kind = c.kind == Kind::conv ? Kind::c2c : Kind::r2c,
                      .precision = c.precision,
                      .shape = c.shape,
                      .input = {InputKind::lowpass, {{"cutoff", 4}}},
                      .seed = c.seed};
  return synthesise(all_pass, 0, 1, threads);
}

}  // namespace fftcheck
