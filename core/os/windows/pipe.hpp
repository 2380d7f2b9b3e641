// A pipe to or from a child. Our end never blocks; the child's is an ordinary one. Anonymous pipes
// have no overlapped mode and so no timeouts, which is why it has a name.
#pragma once

#include <string>

#include "core/os/windows/handle.hpp"

namespace fftcheck::os {

class Pipe {
 public:
  enum class Direction { to_child, from_child };

  explicit Pipe(Direction direction);
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() { close(); }

  // Inheritable. Once the child has it, it must be closed here, or the pipe would never end.
  Handle take_child_end() { return std::move(theirs_); }

  // Appends what is ready, and closes the pipe at its end. False if nothing was ready.
  bool read(std::string& into);
  // Only when not busy().
  void begin_write(std::string bytes);
  // Whether a read or write is still under way. One that failed closes the pipe.
  bool busy();

  // Set when the read or write under way has ended.
  HANDLE event() const { return event_.get(); }
  bool is_open() const { return static_cast<bool>(ours_); }
  void close();

 private:
  void note_start(BOOL finished);

  bool outward_;
  Handle ours_, theirs_, event_;
  OVERLAPPED operation_{};
  std::string buffer_;  // the system's while an operation is pending
  bool pending_ = false;
  DWORD moved_bytes_ = 0;
};

}  // namespace fftcheck::os
