// The part of variants.hpp that changes the array of a call.
#include "harness/explain/variants.hpp"

#include <algorithm>

#include "cases/suite/holding.hpp"

namespace fftcheck {
namespace {

using HeldAxis = Holding::Axis;

class CallVariants {
 public:
  explicit CallVariants(const Case& c) : case_(c), holding_(holding_of(c)) {}

  void add(std::string_view factor, std::string_view change,
           const std::function<void(Holding&)>& edit) {
    Holding holding = holding_;
    edit(holding);
    Case c = case_;
    try {
      hold(c, holding);
      c = canonical(std::move(c));
    } catch (const UsageError&) {
      return;
    }
    // A user's data fits one array only.
    const bool fits = c.input.kind != InputKind::file ||
                      (c.array == case_.array && transformed_axes(c) == transformed_axes(case_));
    // A layout that no holding describes exactly comes back changed, which is no simpler.
    if (fits && c != case_ && holding != holding_)
      variants.push_back({std::string(factor), std::string(change), std::move(c)});
  }

  void on_each_axis(std::string_view factor, std::string_view change,
                    const std::function<void(HeldAxis&)>& edit) {
    add(factor, change, [&](Holding& holding) { std::ranges::for_each(holding.axes, edit); });
  }

  std::vector<Variant> variants;

 private:
  const Case& case_;
  Holding holding_;
};

// A packed array stays packed, and any other keeps each axis's stride.
void move_transformed_axes_last(Holding& holding, bool packed) {
  std::ranges::stable_sort(holding.axes, {}, &HeldAxis::place);
  holding.names_axes = false;
  for (HeldAxis& axis : holding.axes) {
    axis.from_end = false;
    if (packed) axis.depth = 0;
  }
}

}  // namespace

std::vector<Variant> call_variants(const Case& c) {
  if (c.array.empty()) return {};
  CallVariants all(c);
  all.on_each_axis("cropping or padding", "an array of the transform's lengths",
                   [](HeldAxis& axis) {
                     if (axis.place) axis.length = 0;
                   });
  all.on_each_axis("the empty batch", "a batch that is not empty", [](HeldAxis& axis) {
    if (!axis.place && axis.length == 0) axis.length = 2;
  });
  all.on_each_axis("negative axes", "the same axes counted from 0",
                   [](HeldAxis& axis) { axis.from_end = false; });
  if (!c.axes.named.empty()) {
    all.add("axes", "the last axes, unnamed",
            [&](Holding& holding) { move_transformed_axes_last(holding, c.in.strides.empty()); });
  }
  all.add("batch", "no other axes", [](Holding& holding) {
    std::erase_if(holding.axes, [](const HeldAxis& axis) { return !axis.place; });
  });
  return std::move(all.variants);
}

std::vector<Case> simpler_calls(const Case& c) {
  if (c.array.empty()) return {};
  CallVariants all(c);
  all.variants = call_variants(c);
  const Holding holding = holding_of(c);
  for (std::size_t i = 0; i < holding.axes.size(); ++i) {
    const auto change = [&](auto edit) { all.add("", "", [&](Holding& h) { edit(h.axes[i]); }); };
    const HeldAxis& axis = holding.axes[i];
    if (!axis.place)
      all.add("", "",
              [&](Holding& h) { h.axes.erase(h.axes.begin() + static_cast<std::ptrdiff_t>(i)); });
    // A batch axis of 2 is kept, since the step before has tried to do without it.
    const std::int64_t least = axis.place ? 1 : 2;
    if (std::abs(axis.length) > least)
      change([&](HeldAxis& a) { a.length = a.length < 0 ? -least : least; });
    if (axis.place) change([](HeldAxis& a) { a.length = 0; });
    change([](HeldAxis& a) { a.from_end = false; });
    change([](HeldAxis& a) { a.padding = 0; });
    if (axis.step != 0) change([](HeldAxis& a) { a.step = 1; });
  }
  std::vector<Case> cases;
  cases.reserve(all.variants.size());
  for (Variant& variant : all.variants) cases.push_back(std::move(variant.c));
  return cases;
}

}  // namespace fftcheck
