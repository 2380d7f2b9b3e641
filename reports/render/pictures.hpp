// A result's sketch as PNG files, which bug trackers show inline.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "reports/store/result.hpp"

namespace fftcheck {

// File names and their bytes: values.png, and spectrum.png if the sketch has a spectrum. None for a
// result without a sketch.
std::vector<std::pair<std::string, std::string>> sketch_pictures(const Result& result);

}  // namespace fftcheck
