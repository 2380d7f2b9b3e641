// Which back end, device and driver produced a result.
#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace fftcheck {

using Facts = std::map<std::string, std::string>;

// What the worker really loaded, not what it was built with.
struct TargetKey {
  std::string backend;
  std::string device;  // for display; drivers rename devices
  std::string model;   // survives such renaming
  int instance = 0;    // tells identical cards apart
  std::string driver_family;
  std::string driver;
  std::string toolkit;
  std::string library;

  bool operator==(const TargetKey&) const = default;
};

struct DeviceInfo {
  TargetKey key;
  bool gpu = false;
  std::string uuid;                    // the same card under every API; empty if unknown
  std::uint64_t memory_bytes = 0;      // 0: only the host's memory limits it
  std::uint64_t max_buffer_bytes = 0;  // 0: no limit of its own
  Facts details;                       // limits and extensions, for the report's environment
};

// Whether two keys name the same thing under test, perhaps in other versions.
bool same_lineage(const TargetKey& a, const TargetKey& b);

// "BACKEND on DEVICE", with "#1" after the second of two identical cards.
std::string label(const TargetKey& key);

// "driver pocl 7.1, OpenCL 3.0, LIBRARY 1.3.4"
std::string versions(const TargetKey& key);

void to_json(nlohmann::json& json, const TargetKey& key);
void from_json(const nlohmann::json& json, TargetKey& key);
void to_json(nlohmann::json& json, const DeviceInfo& device);
void from_json(const nlohmann::json& json, DeviceInfo& device);

}  // namespace fftcheck
