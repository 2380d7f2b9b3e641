// How far a bisection has come. It is saved at every step, since a driver may take the machine down
// and installing one may need a reboot.
#pragma once

#include <filesystem>
#include <optional>

#include "core/identity.hpp"

namespace fftcheck {

struct TestedVersion {
  std::string verdict;  // "good", "bad" or "skipped"
  std::string detail;
  std::string loaded;  // the versions that the worker reported
  Facts libraries;     // and their build IDs
};

struct BisectState {
  std::string subject;  // a fingerprint of the case, the options and the list of versions
  std::map<std::string, TestedVersion> tested;

  // From the bad end: what the failure looks like, and how many clean runs clear a version.
  std::string symptom;
  int runs_needed = 0;
  bool on_gpu = false;  // some version had one, so every version must

  // What was under way when this was saved.
  std::string current;
  bool in_setup = false;
  std::string boot_id;
  int reboots = 0;  // while the case itself ran
};

// Nothing if there is no such file.
std::optional<BisectState> load_bisect_state(const std::filesystem::path& file);
void save_bisect_state(const std::filesystem::path& file, const BisectState& state);

}  // namespace fftcheck
