// Loads the NVIDIA driver and lists its devices, with their identity and what they promise.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstring>

#include "drivers/cuda/cuda.hpp"

namespace fftcheck::cuda {
namespace {

constexpr const char* no_device = "there is no CUDA device";
constexpr const char* install_driver = "install the NVIDIA driver on a machine with an NVIDIA GPU";

// CUDA itself tells only which version of its API the driver has, and many releases share one.
// NVML comes with the driver; its header does not come with every toolkit.
std::string driver_release() {
  try {
    const RuntimeLibrary nvml({"libnvidia-ml.so.1", "nvml.dll"}, "no NVML", install_driver);
    if (nvml.function<int()>("nvmlInit_v2")() != 0) return "unknown";
    std::array<char, 80> release{};
    const int status =
        nvml.function<int(char*, unsigned)>("nvmlSystemGetDriverVersion")(release.data(), 80);
    nvml.function<int()>("nvmlShutdown")();
    return status == 0 ? release.data() : "unknown";
  } catch (const Unavailable&) {
    return "unknown";
  }
}

int attribute(CUdevice id, CUdevice_attribute which) {
  int value = 0;
  FFTCHECK_CUDA(cuDeviceGetAttribute, &value, which, id);
  return value;
}

std::string uuid_of(CUdevice id) {
  CUuuid uuid{};
  check(driver().function<decltype(cuDeviceGetUuid)>("cuDeviceGetUuid")(&uuid, id),
        "cuDeviceGetUuid");
  std::array<unsigned char, 16> bytes{};
  std::memcpy(bytes.data(), uuid.bytes, bytes.size());
  return uuid_text(bytes);
}

Device describe(int ordinal, const std::string& release) {
  Device device;
  FFTCHECK_CUDA(cuDeviceGet, &device.id, ordinal);
  const int major = attribute(device.id, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  const int minor = attribute(device.id, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  device.compute_capability = 10 * major + minor;
  device.vendor_id = 0x10de;
  device.arithmetic.f16 = device.compute_capability >= 53;
  device.arithmetic.bf16 = device.compute_capability >= 80;
  device.arithmetic.native_sine_error = std::exp2(-21.19);  // __cosf, the looser of the two

  std::array<char, 256> name{};
  FFTCHECK_CUDA(cuDeviceGetName, name.data(), 255, device.id);
  std::size_t memory = 0;
  FFTCHECK_CUDA(cuDeviceTotalMem, &memory, device.id);
  int api = 0;
  FFTCHECK_CUDA(cuDriverGetVersion, &api);
  const auto number = [&](CUdevice_attribute which) {
    return std::to_string(attribute(device.id, which));
  };
  DeviceInfo& info = device.info;
  info.key.device = name.data();
  info.key.model = model_of(info.key.device);
  info.key.driver_family = "nvidia";
  info.key.driver = release;
  info.key.toolkit = fmt::format("CUDA {}.{}", api / 1000, api % 1000 / 10);
  info.gpu = true;
  info.uuid = uuid_of(device.id);
  info.memory_bytes = memory;
  info.details = {
      {"driver_api", info.key.toolkit},
      {"compute_capability", fmt::format("{}.{}", major, minor)},
      {"compute_units", number(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)},
      {"max_work_group_size", number(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)},
      {"local_memory_bytes", number(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)},
      {"ecc", number(CU_DEVICE_ATTRIBUTE_ECC_ENABLED)}};
  return device;
}

}  // namespace

const RuntimeLibrary& driver() {
  static const RuntimeLibrary library({"libcuda.so.1", "nvcuda.dll"}, no_device, install_driver);
  return library;
}

std::vector<Device> Context::list_devices() {
  int count = 0;
  try {
    FFTCHECK_CUDA(cuInit, 0);
    FFTCHECK_CUDA(cuDeviceGetCount, &count);
  } catch (const LibraryError& error) {
    throw Unavailable(fmt::format("{} ({}); check nvidia-smi and CUDA_VISIBLE_DEVICES, or {}",
                                  no_device, error.what(), install_driver));
  }
  if (count == 0) throw Unavailable(fmt::format("{}; {}", no_device, install_driver));
  const std::string release = driver_release();
  std::vector<Device> devices;
  devices.reserve(count);
  for (int ordinal = 0; ordinal < count; ++ordinal) devices.push_back(describe(ordinal, release));
  return devices;
}

}  // namespace fftcheck::cuda
