// Which of a target's sketches its report keeps, so that a run with many failures stays small.
#pragma once

#include <mutex>
#include <set>
#include <string>

#include "core/sketch.hpp"
#include "reports/result.hpp"

namespace fftcheck {

class SketchBudget {
 public:
  // Drops the result's sketch if there is no room for it. The second half of the room is kept for
  // the first failure of each sort, so that one large problem does not crowd out the others.
  void charge(const Case& c, Result& result) {
    if (!result.sketch) return;
    const std::lock_guard lock(mutex_);
    const std::string pattern = result.pattern ? result.pattern->name : "";
    const bool novel = sorts_.emplace(c.kind, c.precision, c.shape.size(), pattern).second;
    const std::size_t total = spent_bytes_ + result.sketch->bytes();
    if (total <= (novel ? max_bytes : max_bytes / 2)) {
      spent_bytes_ = total;
    } else {
      result.sketch.reset();
    }
  }

 private:
  static constexpr std::size_t max_bytes = 2'000'000;

  std::mutex mutex_;
  std::size_t spent_bytes_ = 0;
  std::set<std::tuple<Kind, Precision, std::size_t, std::string>> sorts_;
};

}  // namespace fftcheck
