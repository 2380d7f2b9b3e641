// Searches an ordered list of versions for the first on which a case fails.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "core/identity.hpp"
#include "core/os/process.hpp"
#include "harness/trial/trial.hpp"

namespace fftcheck {

// The ordered list of installed versions that `bisect` searches. docs/bisecting.md has its format.
struct Version {
  std::string name;
  os::EnvironmentChanges environment;
  std::string setup;  // a shell command; may be empty
};

// Oldest first. Throws UsageError, naming the file and the place.
std::vector<Version> read_versions(const std::filesystem::path& file);

// How far a bisection has come. It is saved at every step, since a driver may take the machine down
// and installing one may need a reboot.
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

// Decides whether one version is good or bad for a case.
struct BisectJob {
  Case c;
  std::vector<Version> versions;
  TargetChoice choice;
  TrialSettings settings;
  int repeat = 0;  // the least number of clean runs that clears a version
  bool strict = false;
  std::filesystem::path state_file;
  // Of several drivers for the chosen device, only the one of this family counts.
  std::optional<TargetKey> only_like;
};

// The first bad version found sets the state's symptom and runs_needed. After that, a version that
// fails in another way is skipped. Throws InconclusiveError if it loads the same code as one
// before.
TestedVersion test_version(const BisectJob& job, const Version& version, BisectState& state);

struct BisectAnswer {
  std::string why_not;  // empty if one version could be named
  std::string good, bad;
  std::string good_loaded, bad_loaded;
  std::vector<std::string> changed;  // the files of the library and the driver that differ
};

// Goes on from the job's state file if there is one. `say` gets a line for each version and for the
// answer.
BisectAnswer bisect(const BisectJob& job, const std::function<void(const std::string&)>& say);

}  // namespace fftcheck
