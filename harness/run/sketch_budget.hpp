// Which of a target's sketches its report keeps, so that a run with many failures stays small and
// quick.
#pragma once

#include <mutex>
#include <set>
#include <string>

#include "core/sketch.hpp"
#include "reports/store/result.hpp"

namespace fftcheck {

// The second half of the room is kept for the first failure of each sort, so that one large problem
// does not crowd out the others.
class SketchBudget {
 public:
  // Whether a sketch of this result is worth making.
  bool wants(const Case& c, const Result& result) {
    const std::lock_guard lock(mutex_);
    if (!sorts_.contains(sort_of(c, result))) return !full_;
    if (points(c) > large_points && ++large_repeats_ > max_large_repeats) return false;
    return !half_full_;
  }

  // Drops the result's sketch if there is no room for it.
  void charge(const Case& c, Result& result) {
    if (!result.sketch) return;
    const std::lock_guard lock(mutex_);
    const bool novel = sorts_.insert(sort_of(c, result)).second;
    const std::size_t total = spent_bytes_ + result.sketch->bytes();
    if (total <= (novel ? max_bytes : max_bytes / 2)) {
      spent_bytes_ = total;
    } else {
      (novel ? full_ : half_full_) = true;
      result.sketch.reset();
    }
  }

 private:
  using Sort = std::tuple<Kind, Precision, std::size_t, std::string>;

  static constexpr std::size_t max_bytes = 2'000'000;
  // A sketch takes longer than its case does.
  static constexpr std::int64_t large_points = 1 << 16, max_large_repeats = 4;

  static Sort sort_of(const Case& c, const Result& result) {
    return {c.kind, c.precision, c.shape.size(), result.pattern ? result.pattern->name : ""};
  }

  std::mutex mutex_;
  std::size_t spent_bytes_ = 0;
  std::int64_t large_repeats_ = 0;
  bool half_full_ = false, full_ = false;
  std::set<Sort> sorts_;
};

}  // namespace fftcheck
