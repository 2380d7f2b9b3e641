#include "cases/suite/arrangement.hpp"

#include <algorithm>
#include <numeric>

namespace fftcheck {
namespace {

// What a row of `side` lacks to hold its spectrum.
std::int64_t room_for_spectrum(const Case& c, const Layout& side) {
  return is_halved(c.kind) && !side.complex ? 2 - c.shape.back() % 2 : 0;
}

Placement placement_for(const Case& c, const Layout& packed, const Arrangement& arrangement) {
  const std::size_t rank = packed.extents.size();
  Placement placement{Shape(rank), std::nullopt, arrangement.offset};
  std::int64_t stride = arrangement.step;
  if (arrangement.interleaved) stride = checked_product(stride, packed.batch);
  for (std::size_t level = rank; level-- > 0;) {
    const std::size_t axis = arrangement.order.empty() ? level : arrangement.order[level];
    placement.strides[axis] = stride;
    // Padding counts whole steps, so that each stride divides the next, as some libraries ask.
    std::int64_t padding = arrangement.padding;
    if (!arrangement.more_padding.empty()) padding += arrangement.more_padding[axis];
    if (arrangement.spectrum_rows && axis + 1 == rank) padding += room_for_spectrum(c, packed);
    stride = checked_product(stride, packed.extents[axis] + padding);
  }
  if (packed.batch > 1)
    placement.distance = arrangement.interleaved ? arrangement.step : stride + arrangement.gap;
  return placement;
}

bool keeps_rows_whole(const Case& c, const Arrangement& arrangement) {
  return !(arrangement.interleaved && c.batch > 1) &&
         (arrangement.order.empty() || arrangement.order.back() + 1 == c.shape.size());
}

}  // namespace

Arrangement arrangement_of(const Case& c, const Layout& side) {
  const std::size_t rank = side.extents.size();
  Arrangement found{
      .order = std::vector<std::size_t>(rank), .offset = side.offset, .more_padding = Shape(rank)};
  std::iota(found.order.begin(), found.order.end(), 0);
  std::stable_sort(found.order.begin(), found.order.end(),
                   [&](auto a, auto b) { return side.strides[a] > side.strides[b]; });
  const std::int64_t fastest = side.strides[found.order.back()];
  found.interleaved = side.batch > 1 && side.distance < fastest;
  found.step = found.interleaved ? side.distance : fastest;
  for (std::size_t level = side.batch > 1 && !found.interleaved ? 0 : 1; level < rank; ++level) {
    const std::size_t axis = found.order[level];
    const std::int64_t outer = level == 0 ? side.distance : side.strides[found.order[level - 1]];
    found.more_padding[axis] =
        std::max<std::int64_t>(0, outer / side.strides[axis] - side.extents[axis]);
    if (level == 0) found.gap = outer % side.strides[axis];
  }
  if (const auto room = room_for_spectrum(c, side); room > 0 && found.more_padding.back() == room) {
    found.spectrum_rows = true;
    found.more_padding.back() = 0;
  }
  return found;
}

void arrange(Case& c, const Arrangement& in, const Arrangement& out) {
  if (!c.inplace) {
    c.in = placement_for(c, input_layout(c), in);
    c.out = placement_for(c, output_layout(c), out);
    return;
  }
  if (is_halved(c.kind) && !keeps_rows_whole(c, out)) {
    throw InapplicableError("a real transform in place cannot be interleaved or transposed");
  }
  // Only the complex side is given; canonical() derives the other from it.
  if (has_halved_input(c.kind)) {
    c.in = placement_for(c, input_layout(c), out);
  } else {
    c.out = placement_for(c, output_layout(c), out);
  }
}

void apply_layout(Case& c, NamedLayout layout) {
  if (layout == NamedLayout::packed) return;
  if (!c.array.empty()) throw InapplicableError("an 'array' takes no named layout; use 'istride'");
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
    case NamedLayout::real_padded:
      if (!is_halved(c.kind) || c.inplace)
        throw InapplicableError("a real-padded layout is for r2c and c2r out of place");
      if (c.batch == 1 && c.shape.size() == 1) c.batch = 2;
      in.spectrum_rows = out.spectrum_rows = true;
      break;
    default: in.offset = 2; out.offset = 6;
  }
  arrange(c, in, out);
}

}  // namespace fftcheck
