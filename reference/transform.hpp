// The true answer. It works on packed logical arrays and knows nothing of layouts.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cases/case.hpp"
#include "core/array.hpp"

namespace fftcheck {

// Values wider than a double, each the sum of two. Comparing with them then takes only double
// arithmetic, on any platform. `low` is empty where `high` alone has 29 bits to spare.
struct Exact {
  Array<double> high, low;
};

// What `step` (one of steps()) should make of `input`, which holds whole batch items, row-major
// with components interleaved. For c2r it is the transform of the input's Hermitian part.
Exact exact_transform(const Case& step, std::span<const double> input, int threads);

struct ReferenceInfo {
  std::string_view name;  // as results record it
  std::string version;
  int digits;
};
ReferenceInfo reference_info();

}  // namespace fftcheck
