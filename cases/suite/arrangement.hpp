// Layouts described without their shape, from which strides follow for any case.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "cases/case.hpp"

namespace fftcheck {

// One side's axes, nested inside each other, so that they never overlap.
struct Arrangement {
  std::vector<std::size_t> order;  // the axes, slowest first; empty means row-major
  std::int64_t step = 1;           // between neighbours on the fastest axis
  std::int64_t padding = 0;        // after each row, plane and batch item
  bool interleaved = false;        // the batch index is faster than any axis
  std::int64_t offset = 0;
};

// Sets the strides, distances and offsets of a case that has none. In place, both sides follow
// `out`; a real transform then needs whole rows, or this throws InapplicableError.
void arrange(Case& c, const Arrangement& in, const Arrangement& out);

enum class NamedLayout { packed, strided, interleaved, padded, transposed, offset };
constexpr std::array<std::string_view, 6> enum_names(NamedLayout /*tag*/) {
  return {"packed", "strided", "interleaved", "padded", "transposed", "offset"};
}

// docs/suites.md says what each name stands for.
void apply_layout(Case& c, NamedLayout layout);

}  // namespace fftcheck
