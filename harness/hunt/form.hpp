// A case whose layout is described apart from its shape, so that either can change and the other
// stays: rows that were padded by two are still padded by two at another length.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>

#include "cases/suite/arrangement.hpp"
#include "cases/suite/holding.hpp"

namespace fftcheck::hunt {

struct Form {
  explicit Form(const Case& from);

  // Nothing if its parts do not go together.
  std::optional<Case> build() const;

  void insert_axis(std::size_t axis, std::int64_t length);
  void erase_axis(std::size_t axis);
  // Drops the options that the new kind rules out. A real side keeps its arrangement, and each
  // axis the length of the complex transform behind it.
  void set_kind(Kind kind);
  Arrangement packed() const;

  Case c;  // with no array, strides, distances or offsets
  Arrangement in, out;
  // For a call on an array. It then takes the place of the batch and of both arrangements.
  std::optional<Holding> held;
};

// Of the whole batch. An empty one counts as one item, so that its lengths are limited too.
inline std::int64_t elements(const Case& c) {
  return points(c) * std::max<std::int64_t>(1, batch_count(c));
}

// The time that its data and its reference take, in units of about 0.1 microseconds.
double work_of(const Case& c);

}  // namespace fftcheck::hunt
