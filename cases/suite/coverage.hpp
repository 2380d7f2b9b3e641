// Orders cases so that a run cut short by its budget has still tried a little of everything.
#pragma once

#include <deque>

#include "cases/suite/selection.hpp"

namespace fftcheck {

// Moves to the front a few cheap cases that between them have each kind, precision, placement,
// class of layout, length family and fastmath setting found in `cases`. The rest keep their order.
void move_cover_to_front(std::deque<Selected>& cases);

}  // namespace fftcheck
