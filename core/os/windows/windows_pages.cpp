#include "core/os/pages.hpp"

namespace fftcheck::os {

// Large pages need a privilege here, which an ordinary user lacks.
void prefer_large_pages(void* /*start*/, std::size_t /*bytes*/) {}

}  // namespace fftcheck::os
