// An owned file descriptor, and the descriptors that a spawned program inherits.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>

#include "core/errors.hpp"
#include "core/os/process.hpp"

namespace fftcheck::os {

inline constexpr int request_descriptor = 3;
inline constexpr int reply_descriptor = 4;
inline constexpr int window_descriptor = 5;
inline constexpr int lifeline_descriptor = 6;  // the guard's alone

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() { close(); }

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  void close() {
    if (fd_ >= 0) ::close(std::exchange(fd_, -1));
  }

 private:
  int fd_ = -1;
};

inline std::error_code last_error() { return {errno, std::generic_category()}; }

// False, with errno set, unless every byte was written.
inline bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = ::write(fd, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

// The shared window, as either side maps it.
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
