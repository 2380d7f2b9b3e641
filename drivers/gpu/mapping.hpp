// What the mappings from a case to a library's parameters (*/parameters.hpp) share. They are pure
// functions that need no SDK, and throw Unsupported for what their library cannot express.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cases/step.hpp"
#include "drivers/api/driver.hpp"
#include "drivers/gpu/device.hpp"

namespace fftcheck {

inline void decline_if(bool condition, const std::string& reason) {
  if (condition) throw Unsupported(reason);
}

// Why `mapping` declines, if it does.
template <class Mapping>
std::optional<std::string> reason_against(const Mapping& mapping) {
  try {
    mapping();
    return std::nullopt;
  } catch (const Unsupported& reason) {
    return reason.what();
  }
}

// What `mapping` makes of each step, once only if both steps of a round trip can share a plan.
template <class Mapping>
auto distinct_plans(const Case& c, const Mapping& mapping) {
  std::vector plans = {mapping(Step(c))};
  if (c.roundtrip && mapping(Step(c, 1)) != plans[0]) plans.push_back(mapping(Step(c, 1)));
  return plans;
}

void require_precision(const Case& c, const Arithmetic& arithmetic);

// For libraries with Fourier transforms of rank 1 to 3 and no switches.
void require_plain_transform(const Case& c, const std::string& library);

// One side's view of an axis.
struct AxisSide {
  std::int64_t extent;  // with the padding of a real row in place
  std::int64_t stride;
};

// An axis of the transform, or the batch.
struct Axis {
  std::int64_t length;
  bool batch;
  AxisSide in;
  AxisSide out;
  std::int64_t listed = -1;  // its place in the case's shape, if it has one
};

// The transform's axes as the case gives them, fastest first.
std::vector<Axis> listed_axes(const Step& c);

// The axes by rising input stride, which changes no result since a transform is separable. A halved
// axis stays first. An axis of length 1 has no step of its own: it follows its faster neighbour,
// with the stride of a packed array. A batch of 1 is left out.
std::vector<Axis> sorted_axes(const Step& c, bool with_batch);

// Whether each axis steps over the whole of the one before it, on both sides.
bool nested(const std::vector<Axis>& axes);

// The distance between batch items. With a single item the case's means nothing and may be less
// than a library accepts, so it is the item's own room.
std::int64_t batch_distance(const Step& c, AxisSide Axis::*side);

// For a library that packs two real rows into one complex transform: whether the two can belong to
// different batch items, as they do when an item has an odd number of rows.
bool rows_pair_across_items(const Case& c);

}  // namespace fftcheck
