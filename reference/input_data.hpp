// A case's input in full, including the fields that only a transform can make.
#pragma once

#include "cases/case.hpp"
#include "core/array.hpp"

namespace fftcheck {

// Whole batch items, rounded to the case's precision. Not for input=file.
Array<double> make_input(const Case& c, std::int64_t first_item, std::int64_t items, int threads);

}  // namespace fftcheck
