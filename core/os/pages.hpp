// Advice to the kernel on memory that is about to be filled.
#pragma once

#include <cstddef>

namespace fftcheck::os {

// Faulting in and freeing a large array by small pages takes a quarter of a large case's time, and
// the freeing is on one thread. Does nothing for small arrays, or where there is no such advice.
void prefer_large_pages(void* start, std::size_t bytes);

}  // namespace fftcheck::os
