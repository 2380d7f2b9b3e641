// A child program with a private message channel and a shared window of memory. Neither it nor
// anything it starts outlives this object or this process, even if this process is killed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/clock.hpp"
#include "core/os/kept_output.hpp"

namespace fftcheck::os {

inline constexpr std::size_t window_bytes = std::size_t{16} << 20;
inline constexpr std::size_t max_line_bytes = std::size_t{32} << 20;

// Changes to this process's environment; no value removes the variable.
using EnvironmentChanges = std::map<std::string, std::optional<std::string>>;

struct ProcessSpec {
  std::vector<std::string> command;
  EnvironmentChanges environment;
  std::optional<std::uint64_t> stack_bytes;
};

// The command that has the system's shell run `line`.
std::vector<std::string> shell_command(std::string_view line);

struct ExitStatus {
  int code = 0;
  // Such as "SIGSEGV"; empty after a normal exit. There is a code too if a shell stood between.
  std::string signal;

  bool success() const { return code == 0 && signal.empty(); }
  std::string describe() const {
    return code != 0 || signal.empty() ? "exited with status " + std::to_string(code)
                                       : "died of " + signal;
  }
};

class Process {
 public:
  enum class Channel { ok, closed, timeout, overlong };

  // A command that cannot be run exits with status 127 and says why in its output.
  explicit Process(const ProcessSpec& spec);
  ~Process();

  // These two throw Interrupted after Ctrl-C. A line has no newline.
  Channel send(std::string_view line, Deadline deadline);
  Channel receive(std::string& line, Deadline deadline);

  std::span<std::byte> window();

  // Nothing if it still runs at the deadline.
  std::optional<ExitStatus> wait(Deadline deadline);

  // Closes the channel and gives it `patience` seconds to leave, then asks it to, then kills it
  // with its children. Nothing if even that fails, as when it is stuck inside a kernel driver.
  std::optional<ExitStatus> stop(double patience);

  // Whether it, or something that it started, has been stopped by a signal. Only Linux can tell.
  bool is_stopped() const;

  // What KeptOutput keeps of its printing since the last call.
  std::string take_output();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The child's end.
class ParentChannel {
 public:
  // Throws UsageError unless fftcheck started this program.
  ParentChannel();
  ~ParentChannel();

  // False once the parent has closed the channel.
  bool receive(std::string& line);
  void send(std::string_view line);
  std::span<std::byte> window();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fftcheck::os
