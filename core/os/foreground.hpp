// Runs a user's program as if fftcheck were not there, and shares a file with its processes. Only
// Linux has these; elsewhere their constructors throw UsageError.
#pragma once

#include <filesystem>

#include "core/os/process.hpp"

namespace fftcheck::os {

// The program keeps our streams, our terminal and the signals that we ignore or block. A signal
// that is sent to us alone is passed on to it. A process has at most one.
class Foreground {
 public:
  // Throws UsageError if the command cannot be run.
  Foreground(const std::vector<std::string>& command, const EnvironmentChanges& environment);
  // Waits for the program, which may be someone's long job.
  ~Foreground();

  // Nothing if it still runs after that long.
  std::optional<ExitStatus> wait(double seconds);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A new file of zeros, mapped into memory. Its disk space is reserved, so no write to it can fault.
class SharedFile {
 public:
  SharedFile(const std::filesystem::path& file, std::size_t bytes);
  ~SharedFile();

  void* data() const;
  // Whether another process holds a lock on it.
  bool is_in_use() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

int process_id();

}  // namespace fftcheck::os
