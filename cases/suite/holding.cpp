#include "cases/suite/holding.hpp"

#include <algorithm>
#include <numeric>

namespace fftcheck {
namespace {

template <class IsSlower>
std::vector<std::size_t> fastest_first(std::size_t rank, IsSlower is_slower) {
  std::vector<std::size_t> order(rank);
  std::iota(order.rbegin(), order.rend(), std::size_t{0});
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return is_slower(b, a); });
  return order;
}

}  // namespace

void Holding::insert_transformed(std::size_t place) {
  for (Axis& axis : axes) {
    if (axis.place && *axis.place >= place) ++*axis.place;
  }
  axes.push_back({.place = place, .depth = axes.back().depth});
}

void Holding::erase_transformed(std::size_t place) {
  std::erase_if(axes, [&](const Axis& axis) { return axis.place == place; });
  for (Axis& axis : axes) {
    if (axis.place && *axis.place > place) --*axis.place;
  }
}

Holding holding_of(const Case& c) {
  const ArrayView array = input_array(c);
  Holding holding{.names_axes = !c.axes.named.empty(), .offset = c.in.offset};
  for (const auto length : array.shape) holding.axes.push_back({.length = length});
  const auto transformed = transformed_axes(c);
  const Shape read = extents_read(c);
  for (std::size_t place = 0; place < transformed.size(); ++place) {
    Holding::Axis& axis = holding.axes[transformed[place]];
    axis.place = place;
    axis.length -= read[place];
    axis.from_end = holding.names_axes && c.axes.named[place] < 0;
  }
  const auto size_of = [&](std::size_t i) { return std::abs(array.strides[i]); };
  std::int64_t inner = 1, depth = 0;
  for (const auto i :
       fastest_first(array.shape.size(), [&](auto a, auto b) { return size_of(a) > size_of(b); })) {
    Holding::Axis& axis = holding.axes[i];
    axis.depth = depth--;
    axis.step = 0;
    if (size_of(i) == 0) continue;
    const std::int64_t stride = std::max(size_of(i), inner);
    axis.step = stride / inner * (array.strides[i] < 0 ? -1 : 1);
    axis.padding = stride % inner;
    inner = std::min(max_elements, stride * std::max<std::int64_t>(1, array.shape[i]));
  }
  return holding;
}

void hold(Case& c, const Holding& holding) {
  const auto& axes = holding.axes;
  const auto rank = std::ssize(axes);
  const Shape read = extents_read(c);
  c.array.clear();
  c.axes.named.assign(c.shape.size(), 0);
  bool are_last = true;
  for (const Holding::Axis& axis : axes) {
    const auto i = std::ssize(c.array);
    c.array.push_back(axis.place ? std::max<std::int64_t>(1, read[*axis.place] + axis.length)
                                 : axis.length);
    if (!axis.place) continue;
    c.axes.named[*axis.place] = axis.from_end ? i - rank : i;
    are_last &= rank - i == std::ssize(c.shape) - static_cast<std::int64_t>(*axis.place);
  }
  if (are_last && !holding.names_axes) c.axes = {};
  c.in = {Shape(axes.size()), std::nullopt, holding.offset};
  std::int64_t inner = 1;
  for (const auto i :
       fastest_first(axes.size(), [&](auto a, auto b) { return axes[a].depth < axes[b].depth; })) {
    if (axes[i].step == 0) continue;
    const std::int64_t stride = checked_product(inner, std::abs(axes[i].step)) + axes[i].padding;
    c.in.strides[i] = axes[i].step < 0 ? -stride : stride;
    inner = checked_product(stride, std::max<std::int64_t>(1, c.array[i]));
  }
}

}  // namespace fftcheck
