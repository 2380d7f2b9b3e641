#include <sys/mman.h>

#include <memory>

#include "core/os/pages.hpp"

namespace fftcheck::os {

void prefer_large_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t large_page = 2 << 20;
  if (std::align(large_page, 2 * large_page, start, bytes) != nullptr)
    ::madvise(start, bytes - bytes % large_page, MADV_HUGEPAGE);
#endif
}

}  // namespace fftcheck::os
