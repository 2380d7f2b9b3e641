// Drivers cache compiled kernels by version string, which two builds can share. When versions are
// compared, a cache must not carry one's kernels to the next.
#pragma once

#include "core/os/files.hpp"
#include "core/os/process.hpp"

namespace fftcheck {

class ColdCaches {
 public:
  // For workers, while this object lives.
  os::EnvironmentChanges environment() const {
    return {{"CUDA_CACHE_DISABLE", "1"},
            {"POCL_KERNEL_CACHE", "0"},
            {"POCL_CACHE_DIR", folder_.path().string()},
            {"MESA_SHADER_CACHE_DISABLE", "true"},
            {"__GL_SHADER_DISK_CACHE", "0"},
            {"NEO_CACHE_PERSISTENT", "0"},
            {"CLFFT_CACHE_PATH", std::nullopt},
            {"ROCFFT_RTC_CACHE_PATH", std::nullopt},
            {"PYOPENCL_NO_CACHE", "1"},
            {"CUPY_CACHE_DIR", folder_.path().string()},
            // Wherever else a driver keeps its cache by default.
            {"XDG_CACHE_HOME", folder_.path().string()}};
  }

 private:
  os::TemporaryFolder folder_;
};

}  // namespace fftcheck
