// Arrays with their zero frequency, or their origin, moved to the middle by fftshift. No case
// describes that, and swapped halves are also a fault, so it is only ever a hint.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "harness/check/readings.hpp"

namespace fftcheck {

// Undoes each usual shift in turn. If `fits` takes the result, this returns how to do the same, as
// in "ifftshift(y, axes=(0, 1)) as the output". `convention` comes from conventions_for().
std::optional<std::string> shift_to_undo(const Case& convention, const Reading& reading,
                                         const std::function<bool(const Reading&)>& fits);

}  // namespace fftcheck
