// fftcheck devices
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/json_text.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "harness/cli/console.hpp"
#include "harness/cli/shared_arguments.hpp"

namespace fftcheck {
namespace {

std::string devices_as_text(const std::vector<Discovery>& backends) {
  std::string text;
  for (const auto& backend : backends) {
    text += backend.devices.empty()
                ? fmt::format("{}: not available: {}\n", backend.backend, one_line(backend.problem))
                : backend.backend + "\n";
    for (std::size_t index = 0; index < backend.devices.size(); ++index) {
      const DeviceInfo& device = backend.devices[index];
      text += fmt::format("  {}: {} ({}{})\n     model {}, {}\n", index, device.key.device,
                          device.gpu ? "GPU" : "CPU",
                          device.memory_bytes > 0
                              ? ", " + format_bytes(static_cast<double>(device.memory_bytes))
                              : "",
                          device.key.model, versions(device.key));
    }
  }
  return text;
}

std::string devices_as_json(const std::vector<Discovery>& backends) {
  nlohmann::json json = {{"format", "fftcheck-devices"}, {"version", 1}};
  for (const auto& backend : backends) {
    nlohmann::json entry = {{"name", backend.backend},
                            {"available", !backend.devices.empty()},
                            {"devices", backend.devices}};
    if (backend.devices.empty()) entry["problem"] = backend.problem;
    json["backends"].push_back(entry);
  }
  return dump_json(json, 2) + "\n";
}

class DevicesCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {{"--json", "", "Print JSON, with each device's limits and extensions", &json_},
            {"--backend", "NAME", "Only this back end", &choice_.backends},
            {"--worker", "COMMAND", "Ask this worker program instead", &choice_.workers}};
  }

  ExitCode execute() override {
    const bool named = !choice_.backends.empty() || !choice_.workers.empty();
    std::vector<std::string> frameworks;
    for (const auto& backend : builtin_backends()) {
      if (!named)
        (is_framework(backend.name) ? frameworks : choice_.backends).emplace_back(backend.name);
    }
    const auto backends = discover(choice_);
    if (json_) {
      print_exactly(devices_as_json(backends));
    } else {
      print(devices_as_text(backends));
      if (!named)
        print(fmt::format("To see a Python framework, name it with --backend: {}\n",
                          join(frameworks, ", ")));
    }
    const bool missing = std::any_of(backends.begin(), backends.end(),
                                     [](const auto& b) { return b.devices.empty(); });
    return named && missing ? ExitCode::inconclusive : ExitCode::ok;
  }

 private:
  TargetChoice choice_;
  bool json_ = false;
};

const bool devices_registered = register_command<DevicesCommand>(
    10, "devices", "List each back end and device, and how to get the missing ones");

}  // namespace
}  // namespace fftcheck
