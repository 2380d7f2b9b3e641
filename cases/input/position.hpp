// Walks an array in row-major order.
#pragma once

#include <array>
#include <cstdint>

#include "cases/case.hpp"

namespace fftcheck {

struct Position {
  std::array<std::int64_t, max_rank> along{};  // the index on each axis
  std::int64_t flat = 0;

  static Position at(const Shape& extents, std::int64_t flat) {
    Position position{{}, flat};
    for (std::size_t axis = extents.size(); axis-- > 0; flat /= extents[axis]) {
      position.along[axis] = flat % extents[axis];
    }
    return position;
  }

  // The same indices in an array of other extents.
  Position within(const Shape& extents) const {
    Position moved{along, 0};
    for (std::size_t axis = 0; axis < extents.size(); ++axis)
      moved.flat = moved.flat * extents[axis] + along[axis];
    return moved;
  }

  // Of the first `axes` indices.
  bool is_inside(const Shape& extents, std::size_t axes) const {
    for (std::size_t axis = 0; axis < axes; ++axis) {
      if (along[axis] >= extents[axis]) return false;
    }
    return true;
  }

  void advance(const Shape& extents) {
    ++flat;
    for (std::size_t axis = extents.size(); axis-- > 0 && ++along[axis] == extents[axis];) {
      along[axis] = 0;
    }
  }

  // The opposite frequency on every axis but the last.
  Position mirrored(const Shape& extents) const {
    Position mirror{along, 0};
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      if (axis + 1 < extents.size() && along[axis] != 0)
        mirror.along[axis] = extents[axis] - along[axis];
      mirror.flat = mirror.flat * extents[axis] + mirror.along[axis];
    }
    return mirror;
  }
};

// "[3, 17]", for messages.
inline std::string position_name(const Shape& extents, std::int64_t flat) {
  const Position position = Position::at(extents, flat);
  std::string name;
  for (std::size_t axis = 0; axis < extents.size(); ++axis)
    name.append(axis == 0 ? "[" : ", ") += std::to_string(position.along[axis]);
  return name + "]";
}

// Whether this index of a halved axis lies in the DC or the Nyquist plane, which hold each other's
// conjugates and so must be symmetric.
constexpr bool in_symmetric_plane(std::int64_t index, std::int64_t length) {
  return index == 0 || 2 * index == length;
}

}  // namespace fftcheck
