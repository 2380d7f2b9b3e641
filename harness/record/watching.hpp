// Runs a program under the recorder.
#pragma once

#include "core/os/process.hpp"
#include "harness/record/examiner.hpp"

namespace fftcheck {

struct RecordSettings {
  std::vector<std::string> command;
  std::filesystem::path suite;
  std::uint64_t every = 0;  // 0 for the thinning sample
};

struct RecordedRun {
  Recording recording;
  os::ExitStatus exit;
  bool left_running = false;  // some process that it started
};

// Saves the suite as it grows, and at the end. Without an examiner no data is copied.
RecordedRun record_program(const RecordSettings& settings, Examiner* examiner);

}  // namespace fftcheck
