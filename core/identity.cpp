#include "core/identity.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace fftcheck {

bool same_lineage(const TargetKey& a, const TargetKey& b) {
  return a.backend == b.backend && a.model == b.model && a.driver_family == b.driver_family;
}

std::string label(const TargetKey& key) {
  const std::string instance = key.instance == 0 ? "" : fmt::format(" #{}", key.instance);
  return one_line(fmt::format("{} on {}{}", key.backend, key.device, instance));
}

std::string versions(const TargetKey& key) {
  return one_line(
      fmt::format("driver {} {}, {}, {}", key.driver_family, key.driver, key.toolkit, key.library));
}

void to_json(nlohmann::json& json, const TargetKey& key) {
  json = {{"backend", key.backend},
          {"device", key.device},
          {"model", key.model},
          {"instance", key.instance},
          {"driver_family", key.driver_family},
          {"driver", key.driver},
          {"toolkit", key.toolkit},
          {"library", key.library}};
}

void from_json(const nlohmann::json& json, TargetKey& key) {
  json.at("backend").get_to(key.backend);
  json.at("device").get_to(key.device);
  json.at("model").get_to(key.model);
  json.at("instance").get_to(key.instance);
  json.at("driver_family").get_to(key.driver_family);
  json.at("driver").get_to(key.driver);
  json.at("toolkit").get_to(key.toolkit);
  json.at("library").get_to(key.library);
}

void to_json(nlohmann::json& json, const DeviceInfo& device) {
  json = {{"key", device.key},
          {"gpu", device.gpu},
          {"uuid", device.uuid},
          {"memory_bytes", device.memory_bytes},
          {"max_buffer_bytes", device.max_buffer_bytes},
          {"details", device.details}};
}

void from_json(const nlohmann::json& json, DeviceInfo& device) {
  json.at("key").get_to(device.key);
  json.at("gpu").get_to(device.gpu);
  device.uuid = json.value("uuid", "");
  device.memory_bytes = json.value("memory_bytes", std::uint64_t{0});
  device.max_buffer_bytes = json.value("max_buffer_bytes", std::uint64_t{0});
  device.details = json.value("details", Facts{});
}

}  // namespace fftcheck
