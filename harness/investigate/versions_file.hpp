// The ordered list of installed versions that `bisect` searches. docs/bisecting.md has its format.
#pragma once

#include <filesystem>

#include "core/os/process.hpp"

namespace fftcheck {

struct Version {
  std::string name;
  os::EnvironmentChanges environment;
  std::string setup;  // a shell command; may be empty
};

// Oldest first. Throws UsageError, naming the file and the place.
std::vector<Version> read_versions(const std::filesystem::path& file);

}  // namespace fftcheck
