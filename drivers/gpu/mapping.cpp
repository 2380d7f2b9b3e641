#include "drivers/gpu/mapping.hpp"

#include <algorithm>

namespace fftcheck {
namespace {

std::int64_t room_of(const AxisSide& side) { return checked_product(side.extent, side.stride); }

}  // namespace

void require_precision(const Case& c, const Arithmetic& arithmetic) {
  const bool present = c.precision == Precision::f16 ? arithmetic.f16
                       : c.precision == Precision::bf16
                           ? arithmetic.bf16
                           : c.precision == Precision::f32 || arithmetic.f64;
  decline_if(!present, "the device has no " + std::string(name_of(c.precision)));
}

void require_plain_transform(const Case& c, const std::string& library) {
  decline_if(is_r2r(c.kind), library + " has no DCT or DST");
  decline_if(c.shape.size() > 3, library + " takes at most 3 axes");
  decline_if(c.fastmath, library + " has no switch for fast math");
  if (!c.options.empty()) throw Unsupported(library + " has no option " + c.options.begin()->first);
}

std::vector<Axis> listed_axes(const Step& c) {
  const Layout &in = c.source, &out = c.target;
  std::vector<Axis> axes;
  for (std::size_t i = c.shape.size(); i-- > 0;) {
    axes.push_back({c.shape[i],
                    false,
                    {in.extents[i], in.strides[i]},
                    {out.extents[i], out.strides[i]},
                    static_cast<std::int64_t>(i)});
  }
  if (c.inplace && c.kind == Kind::r2c) axes[0].in.extent = 2 * axes[0].out.extent;
  if (c.inplace && c.kind == Kind::c2r) axes[0].out.extent = 2 * axes[0].in.extent;
  return axes;
}

std::vector<Axis> sorted_axes(const Step& c, bool with_batch) {
  // Each run is an axis and those of length 1 that follow it.
  std::vector<std::vector<Axis>> runs;
  for (Axis axis : listed_axes(c)) {
    if (axis.length > 1 || runs.empty()) runs.emplace_back();
    if (axis.length == 1) {
      const bool first = runs.back().empty();
      axis.in.stride = first ? 1 : room_of(runs.back().back().in);
      axis.out.stride = first ? 1 : room_of(runs.back().back().out);
    }
    runs.back().push_back(axis);
  }
  if (with_batch && c.batch > 1) {
    runs.push_back({{c.batch, true, {c.batch, c.source.distance}, {c.batch, c.target.distance}}});
  }
  std::stable_sort(runs.begin() + (is_halved(c.kind) ? 1 : 0), runs.end(),
                   [](const auto& a, const auto& b) { return a[0].in.stride < b[0].in.stride; });
  std::vector<Axis> axes;
  for (const auto& run : runs) axes.insert(axes.end(), run.begin(), run.end());
  return axes;
}

bool nested(const std::vector<Axis>& axes) {
  return std::adjacent_find(axes.begin(), axes.end(), [](const Axis& inner, const Axis& outer) {
           return outer.in.stride < room_of(inner.in) || outer.out.stride < room_of(inner.out);
         }) == axes.end();
}

std::int64_t batch_distance(const Step& c, AxisSide Axis::*side) {
  if (c.batch > 1) return (side == &Axis::in ? c.source : c.target).distance;
  std::int64_t room = 1;
  for (const Axis& axis : listed_axes(c)) room = std::max(room, room_of(axis.*side));
  return room;
}

bool rows_pair_across_items(const Case& c) {
  return c.kind != Kind::c2c && c.batch > 1 && points(c) / c.shape.back() % 2 == 1;
}

}  // namespace fftcheck
