#include "core/os/windows/pipe.hpp"

#include <fmt/core.h>

#include <random>

namespace fftcheck::os {
namespace {

constexpr DWORD pipe_bytes = 65536;

}  // namespace

Pipe::Pipe(Direction direction)
    : outward_(direction == Direction::to_child),
      event_(::CreateEventW(nullptr, TRUE, FALSE, nullptr)) {
  require(static_cast<bool>(event_), "make an event");
  operation_.hEvent = event_.get();
  std::random_device random;
  const auto name = widen(fmt::format(R"(\\.\pipe\fftcheck-{}-{:08x}{:08x})",
                                      ::GetCurrentProcessId(), random(), random()));
  // With a single instance, opening it below fails if anyone else got there first.
  ours_ = Handle(::CreateNamedPipeW(name.c_str(),
                                    (outward_ ? PIPE_ACCESS_OUTBOUND : PIPE_ACCESS_INBOUND) |
                                        FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                    PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, pipe_bytes,
                                    pipe_bytes, 0, nullptr));
  require(is_open(), "make a pipe");
  SECURITY_ATTRIBUTES inherit{sizeof inherit, nullptr, TRUE};
  theirs_ = Handle(::CreateFileW(name.c_str(),
                                 outward_ ? GENERIC_READ : GENERIC_WRITE | FILE_READ_ATTRIBUTES, 0,
                                 &inherit, OPEN_EXISTING, 0, nullptr));
  require(static_cast<bool>(theirs_), "open a pipe");
}

void Pipe::note_start(BOOL finished) {
  pending_ = finished || ::GetLastError() == ERROR_IO_PENDING;
  if (!pending_) close();
}

bool Pipe::busy() {
  if (!pending_) return false;
  const bool done = ::GetOverlappedResult(ours_.get(), &operation_, &moved_bytes_, FALSE);
  const DWORD error = done ? ERROR_SUCCESS : ::GetLastError();
  pending_ = error == ERROR_IO_INCOMPLETE;
  // A read is cancelled when the thread that began it ends, and the next thread begins another.
  if (error == ERROR_OPERATION_ABORTED && !outward_) {
    moved_bytes_ = 0;
  } else if (!done && !pending_) {
    close();
  }
  return pending_;
}

bool Pipe::read(std::string& into) {
  if (is_open() && !pending_) {
    buffer_.resize(pipe_bytes);
    note_start(::ReadFile(ours_.get(), buffer_.data(), pipe_bytes, nullptr, &operation_));
  }
  if (busy() || !is_open()) return false;
  into.append(buffer_, 0, moved_bytes_);
  return true;
}

void Pipe::begin_write(std::string bytes) {
  if (!is_open()) return;
  buffer_ = std::move(bytes);
  note_start(::WriteFile(ours_.get(), buffer_.data(), static_cast<DWORD>(buffer_.size()), nullptr,
                         &operation_));
}

void Pipe::close() {
  if (std::exchange(pending_, false)) {
    ::CancelIoEx(ours_.get(), &operation_);
    ::GetOverlappedResult(ours_.get(), &operation_, &moved_bytes_, TRUE);
  }
  ours_.close();
}

}  // namespace fftcheck::os
