// What is kept of an inaccurate output, for naming its pattern and for showing it.
#pragma once

#include <cstdint>
#include <vector>

#include "cases/case.hpp"

namespace fftcheck {

struct Evidence {
  Case step;

  // The worst batch item, row-major with components interleaved. Empty for a transform too large
  // to hold. `actual` may have NaNs.
  std::int64_t item = 0;
  std::vector<double> expected, actual;
  double tolerance = 0;  // the absolute error that any one of its elements may have
  double l2_bound = 0;

  static constexpr std::size_t max_listed_items = 4096;
  std::vector<std::int64_t> bad_items;  // the first ones, in order
  std::int64_t bad_item_count = 0;
  // Those of them whose error would be within the bound for a larger item beside them.
  std::int64_t overshadowed_count = 0;
};

}  // namespace fftcheck
