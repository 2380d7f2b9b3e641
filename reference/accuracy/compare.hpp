// Measures the error of one batch item, or of a part of one.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cases/case.hpp"
#include "cases/precision.hpp"
#include "core/metrics.hpp"
#include "reference/transform/magnitude.hpp"

namespace fftcheck {

// A sum that keeps what rounding drops, so it carries more bits than f64.
class WideSum {
 public:
  void add(double term);
  double value() const { return sum_ + dropped_; }

 private:
  double sum_ = 0, dropped_ = 0;
};

struct UlpSums {
  UlpStats stats;  // without the mean
  double total = 0;

  void merge(const UlpSums& other);
  UlpStats finish() const;
};

// Errors are relative to the reference's RMS, so their squares neither overflow nor underflow.
struct ErrorSums {
  std::int64_t elements = 0;
  WideSum squares;
  double worst_square = 0;
  std::int64_t worst_index = 0;
  std::int64_t non_finite = 0;  // elements; they are left out of the rest
  std::int64_t first_non_finite = 0;
  UlpSums ulp;

  double rms() const;
  // `later` must cover later elements of the same item.
  void merge(const ErrorSums& later);
};

struct Comparison {
  Precision precision;
  int components;
  std::span<const double> actual, high, low;  // `low` may be empty
  double rms;                                 // of the whole item's reference
  std::int64_t first = 0;                     // the index of the first element within its item
};
ErrorSums compare(const Comparison& what, int threads = 1);

// What is kept of an inaccurate output, for naming its pattern and for showing it.
struct WrongOutput {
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
