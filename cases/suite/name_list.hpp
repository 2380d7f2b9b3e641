// A suite as plain text: case names, one a line, as `list` prints them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cases/case.hpp"

namespace fftcheck {

// Nothing if the text is meant to be JSON, however broken, so that it gets JSON's errors. A
// UsageError names `origin` and the line.
std::optional<std::vector<Case>> read_name_list(std::string_view bytes, std::string_view origin);

}  // namespace fftcheck
