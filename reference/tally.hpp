// Judges the values of one transform's output, each batch item alone, so that one bad item cannot
// hide among thousands. A batch may come in pieces, each with a tally of its own.
#pragma once

#include <optional>
#include <span>

#include "reference/compare.hpp"
#include "reference/evidence.hpp"
#include "reference/tolerance.hpp"
#include "reference/transform.hpp"

namespace fftcheck {

struct Accuracy {
  Metrics metrics;
  Bound bound;                 // of the items that the metrics come from
  bool exceeds_bound = false;  // by finite values
  bool exceeds_promises = false;
  std::int64_t non_finite = 0;  // elements
  bool vacuous = true;          // every reference value was zero
  std::optional<Evidence> evidence;
};

class AccuracyTally {
 public:
  AccuracyTally(const Case& step, const Promises& promises);

  // Whole items, from `first_item` on.
  void add_items(std::int64_t first_item, std::span<const double> input, const Exact& expected,
                 std::span<const double> actual, int threads);

  // An item that was compared elsewhere. Returns whether it is now the worst that fails.
  bool add_item(std::int64_t item, double input_rms, const Magnitude& reference,
                const ErrorSums& sums);

  // `later` must cover later items.
  void merge(AccuracyTally&& later);

  Accuracy finish() &&;

 private:
  struct Worst {
    double error = -1, bound = 0;
    std::int64_t item = 0, index = 0;

    // A failure outranks any pass, so that the error and bound on record explain the verdict.
    bool outranks(const Worst& other) const;
  };

  Tolerance tolerance_;
  Worst l2_, linf_;
  UlpSums ulp_;
  Accuracy accuracy_;
  Evidence evidence_;
  double evidence_excess_ = 0;  // how many times over its bound that item is
  Worst first_non_finite_;
};

}  // namespace fftcheck
