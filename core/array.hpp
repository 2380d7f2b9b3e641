// A vector that leaves new elements uninitialised. Zeroing gigabytes on one thread, only to fill
// them on many, would take longer than the filling.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "core/os/pages.hpp"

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

}  // namespace fftcheck
