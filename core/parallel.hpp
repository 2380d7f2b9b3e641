// Loops spread over threads.
#pragma once

#include <cstdint>
#include <functional>

namespace fftcheck {

// Calls body(begin, end) for each run of `grain` indices in [0, count), on up to `threads` threads.
// The runs do not depend on `threads`, so neither do sums that are kept per run. The first
// exception is rethrown here.
void parallel_for(std::int64_t count, std::int64_t grain, int threads,
                  const std::function<void(std::int64_t, std::int64_t)>& body);

}  // namespace fftcheck
