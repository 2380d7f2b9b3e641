// One owner for a handle of a C API.
#pragma once

#include <functional>
#include <utility>

namespace fftcheck {

// Releasing ignores the status: it fails only once the device is lost, which was reported already.
template <class Handle>
class Owned {
 public:
  Owned() = default;
  Owned(Handle handle, std::function<void(Handle)> release)
      : handle_(handle), release_(std::move(release)) {}
  Owned(Owned&& other) noexcept { swap(other); }
  Owned& operator=(Owned&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Owned() {
    if (release_) release_(handle_);
  }

  Handle get() const { return handle_; }
  // For libraries that keep a pointer to the handle.
  Handle* address() { return &handle_; }

 private:
  void swap(Owned& other) noexcept {
    std::swap(handle_, other.handle_);
    release_.swap(other.release_);
  }

  Handle handle_{};
  std::function<void(Handle)> release_;
};

}  // namespace fftcheck
