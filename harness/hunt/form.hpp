// A case whose layout is described apart from its shape, so that either can change and the other
// stays: rows that were padded by two are still padded by two at another length.
#pragma once

#include <functional>
#include <optional>

#include "cases/suite/arrangement.hpp"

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

  Case c;  // with no strides, distances or offsets
  Arrangement in, out;
};

// Of the whole batch.
inline std::int64_t elements(const Case& c) { return points(c) * c.batch; }

// The time that its data and its reference take, in units of about 0.1 microseconds.
double work_of(const Case& c);

}  // namespace fftcheck::hunt
