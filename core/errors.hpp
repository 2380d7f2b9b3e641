// Exit codes, and the exceptions that lead to them. Callers tell failures apart by type.
#pragma once

#include <stdexcept>

namespace fftcheck {

enum class ExitCode {
  ok = 0,
  failure = 1,       // a case failed; with a baseline, a new one
  usage = 2,         // bad usage, or a file that cannot be read
  inconclusive = 3,  // the run proves too little
  internal = 4,      // fftcheck itself failed
};

// The user can mend this. The message names the cause and the way out.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Nothing could be judged: a back end or device is missing.
class InconclusiveError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Our own failure or the host's, such as a full disk. Never charged to a library.
class InternalError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Unwinds work in progress after Ctrl-C or SIGTERM.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace fftcheck
