// Layouts described without their shape, from which strides follow for any case.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "cases/layout.hpp"

namespace fftcheck {

// One side's axes, nested inside each other, so that they never overlap.
struct Arrangement {
  std::vector<std::size_t> order;  // the axes, slowest first; empty means row-major
  std::int64_t step = 1;           // between neighbours on the fastest axis
  std::int64_t padding = 0;        // after each row, plane and batch item
  bool interleaved = false;        // the batch index is faster than any axis
  std::int64_t offset = 0;
  Shape more_padding;          // for each axis, or empty
  std::int64_t gap = 0;        // in elements, between batch items that are not interleaved
  bool spectrum_rows = false;  // a real row has room for its spectrum, as it has in place

  bool operator==(const Arrangement&) const = default;
};

// The arrangement that gives one side of `c` this layout, or else the nearest that there is. It has
// an `order` and `more_padding` for every axis.
Arrangement arrangement_of(const Case& c, const Layout& side);

// Sets the strides, distances and offsets of a case that has none. In place, both sides follow
// `out`; a real transform then needs whole rows, or this throws InapplicableError.
void arrange(Case& c, const Arrangement& in, const Arrangement& out);

enum class NamedLayout { packed, strided, interleaved, padded, transposed, offset, real_padded };
constexpr std::array<std::string_view, 7> enum_names(NamedLayout /*tag*/) {
  return {"packed", "strided", "interleaved", "padded", "transposed", "offset", "real-padded"};
}

// docs/suites.md says what each name stands for.
void apply_layout(Case& c, NamedLayout layout);

}  // namespace fftcheck
