// Tells memory that keeps growing from a cache that fills once.
#pragma once

#include <cstdint>
#include <span>

namespace fftcheck {

// The allocator counts the freed blocks that it keeps for each thread as in use, so a healthy
// process drifts by some kilobytes. More plans therefore show a smaller leak.
inline constexpr std::int64_t least_leak_bytes = 32 << 10;

struct Growth {
  std::int64_t bytes = 0;  // the least that any quarter of the plans added
  std::int64_t plans = 1;  // in a quarter

  bool is_leak() const { return bytes >= least_leak_bytes; }
};

// `in_use` has the bytes after each of at least eight releases.
Growth growth_of(std::span<const std::int64_t> in_use);

}  // namespace fftcheck
