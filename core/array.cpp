#include "core/array.hpp"

#include <algorithm>
#include <atomic>
#include <future>

namespace fftcheck {

void parallel_for(std::int64_t count, std::int64_t grain, int threads,
                  const std::function<void(std::int64_t, std::int64_t)>& body) {
  std::atomic<std::int64_t> next{0};
  const auto work = [&] {
    for (std::int64_t begin = 0; (begin = next.fetch_add(grain)) < count;) {
      body(begin, std::min(count, begin + grain));
    }
  };
  const auto runs = (count + grain - 1) / grain;
  std::vector<std::future<void>> helpers;
  for (std::int64_t i = 1; i < std::min<std::int64_t>(threads, runs); ++i) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  work();
  for (auto& helper : helpers) helper.get();
}

}  // namespace fftcheck
