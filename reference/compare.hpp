// Measures the error of one batch item, or of a part of one.
#pragma once

#include <cstdint>
#include <span>

#include "cases/precision.hpp"
#include "core/metrics.hpp"

namespace fftcheck {

// Of the elements' absolute values.
struct Magnitude {
  double rms = 0;
  double peak = 0;
};
Magnitude magnitude_of(std::span<const double> values, int components, int threads = 1);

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

}  // namespace fftcheck
