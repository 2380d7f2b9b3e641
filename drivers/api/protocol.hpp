// The messages between the harness and a worker, as docs/protocol.md specifies them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <vector>

#include "core/identity.hpp"
#include "drivers/api/driver.hpp"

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

// Why a worker that listed these features in its reply to `hello` cannot be given the case.
std::optional<std::string> missing_feature(const Case& c, const std::vector<std::string>& listed);

void to_json(nlohmann::json& json, const Promises& promises);
void from_json(const nlohmann::json& json, Promises& promises);
void to_json(nlohmann::json& json, const Kernel& kernel);
void from_json(const nlohmann::json& json, Kernel& kernel);

// What, beside its code, decides how a driver behaves in this process.
//
// The environment variables that steer drivers, from a fixed list: the whole environment would
// hold secrets.
std::vector<std::string> steering_variable_names();

// Of those that are set.
Facts values_of_variables(const std::vector<std::string>& names);

Facts resource_limits();

}  // namespace fftcheck
