// What both ends of a child's channel do alike on every platform.
#pragma once

#include <string>

#include "core/errors.hpp"
#include "core/os/process.hpp"
#include "core/os/system.hpp"

namespace fftcheck::os {

// Moves the first line of `unread` to `line`, if it is complete. None ends before `searched`.
inline bool take_line(std::string& unread, std::string& line, std::size_t searched = 0) {
  const auto end = unread.find('\n', searched);
  if (end == std::string::npos) return false;
  line.assign(unread, 0, end);
  unread.erase(0, end + 1);
  return true;
}

// `read_briefly` waits a moment, adds what came to `unread`, and says whether more can come.
template <class Read>
Process::Channel await_line(std::string& unread, std::string& line, Deadline deadline,
                            Read read_briefly) {
  bool open = true, late = false;
  for (std::size_t searched = 0; !take_line(unread, line, searched);) {
    searched = unread.size();
    throw_if_interrupted();
    if (unread.size() > max_line_bytes) return Process::Channel::overlong;
    if (!open) return Process::Channel::closed;
    if (late) return Process::Channel::timeout;
    // Looked at before the last read, so that a reply sent while we were suspended still counts.
    late = Clock::now() > deadline;
    open = read_briefly();
  }
  return Process::Channel::ok;
}

// Tells a child the descriptors, or the handles, that it inherits.
inline EnvironmentChanges with_channel(EnvironmentChanges changes, std::intptr_t requests,
                                       std::intptr_t replies, std::intptr_t window) {
  changes["FFTCHECK_REQUESTS"] = std::to_string(requests);
  changes["FFTCHECK_REPLIES"] = std::to_string(replies);
  changes["FFTCHECK_WINDOW"] = std::to_string(window);
  changes["FFTCHECK_WINDOW_BYTES"] = std::to_string(window_bytes);
  return changes;
}

[[noreturn]] inline void throw_not_a_child() {
  throw UsageError("this is a worker that fftcheck starts by itself; try 'fftcheck devices'");
}

}  // namespace fftcheck::os
