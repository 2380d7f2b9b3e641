// The shared window, as either side maps it.
#pragma once

#include <sys/mman.h>

#include <span>

#include "core/errors.hpp"
#include "core/os/posix/descriptor.hpp"
#include "core/os/process.hpp"

namespace fftcheck::os {

class Mapping {
 public:
  explicit Mapping(int fd)
      : address_(::mmap(nullptr, window_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)) {
    if (address_ == MAP_FAILED) {
      throw InternalError("cannot map shared memory: " + last_error().message());
    }
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() { ::munmap(address_, window_bytes); }

  std::span<std::byte> bytes() const { return {static_cast<std::byte*>(address_), window_bytes}; }

 private:
  void* address_;
};

}  // namespace fftcheck::os
