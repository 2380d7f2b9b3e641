// What a case costs, roughly, on no machine in particular, and how to spend a budget on cases.
#pragma once

#include <cstdint>
#include <deque>

#include "cases/case.hpp"
#include "cases/suite/selection.hpp"

namespace fftcheck {

// Estimates stop here, at about nine years, so that sums of them have room.
inline constexpr std::uint64_t max_cost = std::uint64_t{1} << 48;

// In microseconds: planning, then the data and the reference. Shards are cut by it, so it uses
// integers only, and a change moves cases between shards.
std::uint64_t estimated_cost(const Case& c);

// Orders cases so that a run cut short by its budget has still tried a little of everything.
//
// Moves to the front a few cheap cases that between them have each kind, precision, placement,
// class of layout, length family and fastmath setting found in `cases`. The rest keep their order.
void move_cover_to_front(std::deque<Selected>& cases);

}  // namespace fftcheck
