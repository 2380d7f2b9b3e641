// Where drivers and libraries keep compiled kernels. They file them by version string, which two
// builds can share, so a cache could carry one version's kernels to the next.
#pragma once

#include "core/backends.hpp"
#include "core/os/files.hpp"
#include "core/os/process.hpp"

namespace fftcheck {

// The variables that name a cache's folder. The last is where a driver keeps it by default.
inline std::vector<std::string> cache_variables() {
  std::vector<std::string> names = {"POCL_CACHE_DIR",        "CUDA_CACHE_PATH",
                                    "MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH",
                                    "NEO_CACHE_DIR",         "CUPY_CACHE_DIR"};
  for (const Backend& backend : builtin_backends()) {
    if (!backend.cache_variable.empty()) names.emplace_back(backend.cache_variable);
  }
  names.emplace_back("XDG_CACHE_HOME");
  return names;
}

class ColdCaches {
 public:
  // For workers, while this object lives.
  os::EnvironmentChanges environment() const {
    const std::string empty = folder_.path().string();
    os::EnvironmentChanges changes = {
        {"CUDA_CACHE_DISABLE", "1"},     {"POCL_KERNEL_CACHE", "0"},
        {"POCL_CACHE_DIR", empty},       {"MESA_SHADER_CACHE_DISABLE", "true"},
        {"__GL_SHADER_DISK_CACHE", "0"}, {"NEO_CACHE_PERSISTENT", "0"},
        {"PYOPENCL_NO_CACHE", "1"},      {"CUPY_CACHE_DIR", empty},
        {"XDG_CACHE_HOME", empty}};
    for (const Backend& backend : builtin_backends()) {
      if (!backend.cache_variable.empty()) changes[std::string(backend.cache_variable)].reset();
    }
    return changes;
  }

 private:
  os::TemporaryFolder folder_;
};

}  // namespace fftcheck
