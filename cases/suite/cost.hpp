// What a case costs, roughly, on no machine in particular.
#pragma once

#include <cstdint>

#include "cases/case.hpp"

namespace fftcheck {

// Estimates stop here, at about nine years, so that sums of them have room.
inline constexpr std::uint64_t max_cost = std::uint64_t{1} << 48;

// In microseconds: planning, then the data and the reference. Shards are cut by it, so it uses
// integers only, and a change moves cases between shards.
std::uint64_t estimated_cost(const Case& c);

}  // namespace fftcheck
