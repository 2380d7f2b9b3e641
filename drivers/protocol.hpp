// The messages between the harness and a worker, as docs/protocol.md specifies them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "drivers/driver.hpp"

namespace fftcheck {

inline constexpr int protocol_version = 1;

// The "status" of a reply.
enum class ReplyStatus {
  ok,
  unavailable,
  unsupported,
  error,
  out_of_memory,
  device_lost,
  internal
};
constexpr std::array<std::string_view, 7> enum_names(ReplyStatus /*tag*/) {
  return {"ok", "unavailable", "unsupported", "error", "out-of-memory", "device-lost", "internal"};
}

// A case with every default resolved, so that a worker in another language needs no parser.
nlohmann::json describe_case(const Case& c);

void to_json(nlohmann::json& json, const Promises& promises);
void from_json(const nlohmann::json& json, Promises& promises);
void to_json(nlohmann::json& json, const Kernel& kernel);
void from_json(const nlohmann::json& json, Kernel& kernel);

}  // namespace fftcheck
