// The back ends that come with fftcheck. Each is the program fftcheck-worker-NAME.
#pragma once

#include <array>
#include <string_view>

namespace fftcheck {

struct Backend {
  std::string_view name;
  bool by_default;            // the CPU control runs only when it is named
  std::string_view to_build;  // what to install if its worker was not built
  std::string_view to_run;    // what to install if its worker cannot be loaded
};

inline constexpr std::array<Backend, 7> builtin_backends = {{
    {"cufft", true, "the CUDA toolkit", "the NVIDIA driver and cuFFT"},
    {"vkfft-vulkan", true, "libvkfft-dev, libvulkan-dev, glslang-dev and spirv-tools",
     "libvulkan1 and a Vulkan driver"},
    {"vkfft-opencl", true, "libvkfft-dev and ocl-icd-opencl-dev",
     "ocl-icd-libopencl1 and an OpenCL driver"},
    {"vkfft-cuda", true, "libvkfft-dev and the CUDA toolkit", "the NVIDIA driver and NVRTC"},
    {"clfft", true, "libclfft-dev and ocl-icd-opencl-dev",
     "libclfft2, ocl-icd-libopencl1 and an OpenCL driver"},
    {"hipfft", true, "libhipfft-dev and libamdhip64-dev (Debian 13), or ROCm",
     "libhipfft0 and the amdgpu driver"},
    {"fftw", false, "libfftw3-dev", "libfftw3-single3 and libfftw3-double3"},
}};

// These link no FFT library, and serve `fftcheck probe`.
inline constexpr std::array<Backend, 3> probe_backends = {{
    {"probe-opencl", true, "ocl-icd-opencl-dev", "ocl-icd-libopencl1 and an OpenCL driver"},
    {"probe-vulkan", true, "libvulkan-dev, glslang-dev and spirv-tools",
     "libvulkan1 and a Vulkan driver"},
    {"probe-cuda", true, "the CUDA toolkit, with NVRTC", "the NVIDIA driver and NVRTC"},
}};

// Journals hold these numbers.
enum class Purpose { transforms = 0, probes = 1 };

constexpr Purpose purpose_of(std::string_view backend) {
  return backend.starts_with("probe-") ? Purpose::probes : Purpose::transforms;
}

}  // namespace fftcheck
