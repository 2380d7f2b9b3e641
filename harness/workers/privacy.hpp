// Reports and bundles get published, so they must not say who made them.
#pragma once

#include <string>
#include <string_view>

namespace fftcheck {

// With "~" for the home folder, and placeholders for the user's and the host's name where they
// stand as a part of a path or of an address. Elsewhere a name such as "root" or "gpu" is just a
// word.
std::string without_personal_paths(std::string_view text);

}  // namespace fftcheck
