// Judges the values of one transform's output, each batch item alone, so that one bad item cannot
// hide among thousands. A batch may come in pieces, each with a tally of its own.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "cases/layout.hpp"
#include "reference/accuracy/compare.hpp"
#include "reference/accuracy/tolerance.hpp"
#include "reference/transform/transform.hpp"

namespace fftcheck {

struct Accuracy {
  Metrics metrics;
  Bound bound;                 // of the items that the metrics come from
  bool exceeds_bound = false;  // by finite values
  bool exceeds_promises = false;
  std::int64_t non_finite = 0;  // elements
  bool vacuous = true;          // every reference value was zero
  // Items that are above the bound for their own norm, and within that for their pair's.
  std::int64_t excused_by_partner = 0;
  std::optional<WrongOutput> evidence;
};

// Of the item with this place in `input` and `expected`, which hold whole items.
ItemScale scale_of_item(const Layout& in, const Layout& out, std::span<const double> input,
                        std::span<const double> expected, std::int64_t item, int threads = 1);

class AccuracyTally {
 public:
  AccuracyTally(const Case& step, const Promises& promises);

  // For an item of the batch that lies in another piece.
  using ScaleLookup = std::function<ItemScale(std::int64_t item)>;

  // Whole items, from `first_item` on. Throws UsageError if the input is too large to judge by.
  void add_items(std::int64_t first_item, std::span<const double> input, const Exact& expected,
                 std::span<const double> actual, int threads, const ScaleLookup& elsewhere = {});

  // An item that was compared elsewhere.
  void add_item(std::int64_t item, double input_rms, const Magnitude& reference,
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

  // An item's errors, and its limits in the same terms.
  struct Measured {
    Bound error, bound, permitted;

    bool is_within(const Bound& limit) const {
      return error.l2 <= limit.l2 && error.linf <= limit.linf;
    }
    // Takes over the limits of the same errors as measured against a pair's norm.
    void widen_to(const Measured& in_pair);
  };

  Measured measure(const ItemScale& scale, const ErrorSums& sums) const;
  // Returns whether it is now the worst that fails.
  bool record(std::int64_t item, const Magnitude& reference, const ErrorSums& sums,
              const Measured& measured);
  void refuse_overflow(const Magnitude& reference, const ErrorSums& sums) const;

  Promises promises_;
  Tolerance tolerance_;
  Worst l2_, linf_;
  UlpSums ulp_;
  Accuracy accuracy_;
  WrongOutput evidence_;
  double evidence_excess_ = 0;  // how many times over its bound that item is
  Worst first_non_finite_;
};

}  // namespace fftcheck
