// Large arrays, and loops over them on several threads.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "core/os/system.hpp"

namespace fftcheck {

template <class T>
struct UninitialisedAllocator : std::allocator<T> {
  template <class U>
  struct rebind {
    using other = UninitialisedAllocator<U>;
  };

  T* allocate(std::size_t count) {
    T* start = std::allocator<T>::allocate(count);
    os::prefer_large_pages(start, count * sizeof(T));
    return start;
  }

  template <class U, class... Arguments>
  void construct(U* place, Arguments&&... arguments) {
    if constexpr (sizeof...(Arguments) == 0) {
      ::new (static_cast<void*>(place)) U;
    } else {
      ::new (static_cast<void*>(place)) U(std::forward<Arguments>(arguments)...);
    }
  }
};

template <class T>
using Array = std::vector<T, UninitialisedAllocator<T>>;

// How many elements one thread takes at a time in a loop over an array.
inline constexpr long long array_grain = 1 << 16;

// Calls body(begin, end) for each run of `grain` indices in [0, count), on up to `threads` threads.
// The runs do not depend on `threads`, so neither do sums that are kept per run. The first
// exception is rethrown here.
void parallel_for(std::int64_t count, std::int64_t grain, int threads,
                  const std::function<void(std::int64_t, std::int64_t)>& body);

}  // namespace fftcheck
