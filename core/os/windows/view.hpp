// The shared window, as either side maps it.
#pragma once

#include <span>

#include "core/os/process.hpp"
#include "core/os/windows/handle.hpp"

namespace fftcheck::os {

class View {
 public:
  explicit View(const Handle& section)
      : address_(::MapViewOfFile(section.get(), FILE_MAP_WRITE, 0, 0, window_bytes)) {
    require(address_ != nullptr, "map shared memory");
  }
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  ~View() { ::UnmapViewOfFile(address_); }

  std::span<std::byte> bytes() const { return {static_cast<std::byte*>(address_), window_bytes}; }

 private:
  void* address_;
};

}  // namespace fftcheck::os
