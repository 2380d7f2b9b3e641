#include "cases/overlap.hpp"

#include <algorithm>

namespace fftcheck {
namespace {

// Two elements collide when steps d, not all zero and each smaller than its axis, give
// sum(d * stride) = 0. The search takes the largest stride first, and tries only the steps that the
// remaining axes could still cancel; for nested axes that is zero alone.
class CollisionSearch {
 public:
  explicit CollisionSearch(const Layout& layout) {
    if (layout.batch > 1) axes_.push_back({layout.distance, layout.batch - 1});
    for (std::size_t i = 0; i < layout.extents.size(); ++i) {
      if (layout.extents[i] > 1) axes_.push_back({layout.strides[i], layout.extents[i] - 1});
    }
    std::sort(axes_.begin(), axes_.end(),
              [](const Axis& a, const Axis& b) { return a.stride > b.stride; });
    std::int64_t reach = 0;
    for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
      axis->reach_of_rest = reach;
      reach += axis->stride * axis->last;
    }
  }

  bool cancels(std::size_t level, std::int64_t sum, bool moved) {
    if (level == axes_.size()) return moved && sum == 0;
    if (++steps_ > 1'000'000) {
      throw UsageError(
          "cannot tell whether these strides overlap; make the axes nest, each stride "
          "larger than the span of the smaller ones");
    }
    const Axis& axis = axes_[level];
    // By symmetry the first step that is not zero can be taken as positive.
    const auto lowest = moved ? std::max(-axis.last, (-axis.reach_of_rest - sum) / axis.stride) : 0;
    const auto highest = std::min(axis.last, (axis.reach_of_rest - sum) / axis.stride);
    for (auto step = lowest; step <= highest; ++step) {
      if (cancels(level + 1, sum + step * axis.stride, moved || step != 0)) return true;
    }
    return false;
  }

 private:
  struct Axis {
    std::int64_t stride, last, reach_of_rest = 0;
  };
  std::vector<Axis> axes_;
  std::int64_t steps_ = 0;
};

}  // namespace

bool overlaps_itself(const Layout& layout) { return CollisionSearch(layout).cancels(0, 0, false); }

}  // namespace fftcheck
