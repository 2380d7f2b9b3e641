#include "cases/suite/arrangement.hpp"

#include <numeric>

#include "cases/layout.hpp"

namespace fftcheck {
namespace {

Placement placement_for(const Layout& packed, const Arrangement& arrangement) {
  const std::size_t rank = packed.extents.size();
  Placement placement{Shape(rank), std::nullopt, arrangement.offset};
  std::int64_t stride = arrangement.step;
  if (arrangement.interleaved) stride = checked_product(stride, packed.batch);
  for (std::size_t level = rank; level-- > 0;) {
    const std::size_t axis = arrangement.order.empty() ? level : arrangement.order[level];
    placement.strides[axis] = stride;
    // Padding counts whole steps, so that each stride divides the next, as some libraries ask.
    stride = checked_product(stride, packed.extents[axis] + arrangement.padding);
  }
  if (packed.batch > 1) placement.distance = arrangement.interleaved ? arrangement.step : stride;
  return placement;
}

bool keeps_rows_whole(const Case& c, const Arrangement& arrangement) {
  return !(arrangement.interleaved && c.batch > 1) &&
         (arrangement.order.empty() || arrangement.order.back() + 1 == c.shape.size());
}

}  // namespace

void arrange(Case& c, const Arrangement& in, const Arrangement& out) {
  if (!c.inplace) {
    c.in = placement_for(input_layout(c), in);
    c.out = placement_for(output_layout(c), out);
    return;
  }
  if (is_halved(c.kind) && !keeps_rows_whole(c, out)) {
    throw InapplicableError("a real transform in place cannot be interleaved or transposed");
  }
  // Only the complex side is given; canonical() derives the other from it.
  if (c.kind == Kind::c2r) {
    c.in = placement_for(input_layout(c), out);
  } else {
    c.out = placement_for(output_layout(c), out);
  }
}

void apply_layout(Case& c, NamedLayout layout) {
  if (layout == NamedLayout::packed) return;
  if (c.in != Placement{} || c.out != Placement{}) {
    throw UsageError(
        "a named layout sets the strides, distances and offsets; give one or the other");
  }
  // The sides differ where they can, so that a library that confuses them fails.
  Arrangement in, out;
  switch (layout) {
    case NamedLayout::strided:
      in.step = 3;
      out.step = 2;
      break;
    case NamedLayout::interleaved:
      if (c.batch == 1) c.batch = 3;
      in.interleaved = out.interleaved = true;
      break;
    case NamedLayout::padded:
      if (c.batch == 1 && c.shape.size() == 1) c.batch = 3;
      in.padding = 2;
      out.padding = 4;
      break;
    case NamedLayout::transposed:
      if (c.shape.size() == 1) throw InapplicableError("a transposed layout needs two axes");
      out.order.resize(c.shape.size());
      std::iota(out.order.rbegin(), out.order.rend(), std::size_t{0});
      break;
    default: in.offset = 2; out.offset = 6;
  }
  arrange(c, in, out);
}

}  // namespace fftcheck
