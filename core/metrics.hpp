// Measured errors and the bounds they are held to.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace fftcheck {

struct UlpStats {
  // Bin 0 counts components off by at most 1/2 ULP, bin i those above 2^(i-2) and up to 2^(i-1),
  // and the last bin everything larger.
  static constexpr int bins = 16;

  double max = 0;
  double mean = 0;
  std::array<std::uint64_t, bins> histogram{};
};

// Errors of the worst batch item. A metric is NaN where the output was not finite.
struct Metrics {
  double l2 = 0;
  double linf = 0;
  std::int64_t linf_item = 0;
  std::int64_t linf_index = 0;  // row-major position within that item
  UlpStats ulp;
};

struct Bound {
  double l2 = 0;
  double linf = 0;
};

// What a wrong output looks like. `name` is a stable word, `description` a sentence for people.
struct Pattern {
  std::string name;
  std::string description;
};

// What a library and its API promise for one plan. The defaults are what most of them promise.
struct Promises {
  bool input_preserved = true;  // out of place only
  bool gaps_preserved = true;   // false where gaps between strided elements are documented scratch
  bool repeatable = true;       // one plan gives the same bits each time it runs
  bool denormals_kept = true;
  bool rounds_to_nearest = true;
  double trig_error = 0;  // absolute error allowed to the sine in use; 0 for tables
  // Batch items 2k and 2k + 1 may share a complex transform, and so each other's rounding.
  bool paired_items = false;
  // The part of a spectrum that is not Hermitian has no effect. Few libraries promise that.
  bool ignores_asymmetry = false;
};

}  // namespace fftcheck
