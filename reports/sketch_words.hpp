// The captions of a sketch, the same on the page and in a PNG.
#pragma once

#include <string>

#include "core/sketch.hpp"

namespace fftcheck {

// "output[3, 0..63, 64..127]": the elements that a view shows, by way of the worst one.
std::string elements_shown(const Sketch& sketch, const SketchView& view, bool with_rows);

// "100% of the error's energy is at frequency 64 of axis 2, the last axis's Nyquist plane"
std::string where_in_spectrum(const Sketch& sketch);

}  // namespace fftcheck
