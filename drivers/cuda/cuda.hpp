// CUDA: devices, the primary context with its default stream, and guarded buffers.
//
// It uses only the driver API, loaded at run time. So a worker starts on a machine with no NVIDIA
// driver, and runs on drivers older than the toolkit that built it.
#pragma once

#include <cuda.h>

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "drivers/gpu/device.hpp"
#include "drivers/gpu/runtime_library.hpp"

// Calls a function of the driver API and checks its status: FFTCHECK_CUDA(cuInit, 0).
#define FFTCHECK_CUDA(name, ...) \
  ::fftcheck::cuda::check(FFTCHECK_FUNCTION(::fftcheck::cuda::driver(), name)(__VA_ARGS__), #name)

namespace fftcheck::cuda {

// Throws Unavailable if the NVIDIA driver is not installed.
const RuntimeLibrary& driver();

// Throws OutOfMemory, DeviceLost or LibraryError, naming the call and the status.
void check(CUresult status, std::string_view call);

struct Device : GpuDevice {
  CUdevice id = 0;
  int compute_capability = 0;  // 90 for 9.0
};

class Buffer;

// The runtime API, which libraries use, finds this context current and adopts it.
class Context {
 public:
  using Buffer = cuda::Buffer;
  static std::vector<Device> list_devices();

  explicit Context(Device device);

  Device& device() { return device_; }
  const Device& device() const { return device_; }

  // Waits for what `launch` puts on the default stream, and returns its seconds on the device.
  double timed(const std::function<void()>& launch);
  // Throws DeviceLost if a kernel has spoiled the context.
  void finish();

 private:
  Device device_;
  Owned<CUdevice> primary_;
  Owned<CUevent> start_;
  Owned<CUevent> end_;
};

// data() points between the guards.
class Buffer {
 public:
  Buffer(Context& context, std::uint64_t data_bytes, std::uint64_t guard_bytes);

  void** data() { return &data_; }
  // Offsets count from the start of the first guard.
  void write(std::uint64_t offset, std::span<const std::byte> bytes);
  void read(std::uint64_t offset, std::span<std::byte> bytes);

 private:
  Owned<CUdeviceptr> whole_;
  void* data_ = nullptr;
};

}  // namespace fftcheck::cuda
