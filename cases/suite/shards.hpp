// Splits a stream of cases into shards of about equal cost.
#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "cases/suite/cost.hpp"

namespace fftcheck {

inline constexpr int max_shards = 100'000;

// Each case goes to the shard with the least work so far, the lowest on a tie. So no two shards
// differ by more than the dearest case, and every machine works out the same split alone.
class ShardDealer {
 public:
  explicit ShardDealer(int shards) {
    for (int shard = 1; shard <= shards; ++shard) loads_.emplace(0, shard);
  }

  // The shard of the next case, from 1.
  int deal(const Case& c) {
    const auto [load, shard] = loads_.top();
    loads_.pop();
    loads_.emplace(load + estimated_cost(c), shard);
    return shard;
  }

 private:
  using Load = std::pair<std::uint64_t, int>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads_;
};

}  // namespace fftcheck
