#include "harness/probe/for_explain.hpp"

#include <algorithm>
#include <map>

#include "harness/station.hpp"
#include "reference/probe/promise.hpp"

namespace fftcheck {
namespace {

bool is_same_device(const DeviceInfo& a, const DeviceInfo& b) {
  return a.uuid == b.uuid && a.key.model == b.key.model && a.key.instance == b.key.instance &&
         a.key.driver_family == b.key.driver_family && a.key.driver == b.key.driver;
}

std::optional<Target> probe_target(const Target& fft_target, double timeout) {
  static const std::map<std::string, std::string> workers = {
      {"vkfft-opencl", "probe-opencl"}, {"clfft", "probe-opencl"},
      {"vkfft-vulkan", "probe-vulkan"}, {"cufft", "probe-cuda"},
      {"vkfft-cuda", "probe-cuda"},     {"fault", "probe-fault"}};
  const auto worker = workers.find(fft_target.device.key.backend);
  const auto known = known_backends(Purpose::probes);
  if (worker == workers.end() ||
      std::find(known.begin(), known.end(), worker->second) == known.end())
    return std::nullopt;
  auto found = discover({.backends = {worker->second},
                         .timeout = timeout,
                         .environment = fft_target.spec.environment,
                         .purpose = Purpose::probes});
  os::ProcessSpec spec = fft_target.spec;
  spec.command = found.front().spec.command;
  for (const DeviceInfo& device : found.front().devices) {
    if (is_same_device(device, fft_target.device)) return Target{spec, device};
  }
  return std::nullopt;
}

}  // namespace

std::vector<Result> probe_arithmetic(const Target& fft_target, double timeout, Deadline deadline) {
  auto target = Clock::now() < deadline ? probe_target(fft_target, timeout) : std::nullopt;
  const auto profile = target ? probe::profile_of(target->device.details) : std::nullopt;
  if (!target || !profile) return {};
  Station station(*target, {.timeout = timeout});
  std::vector<Result> results;
  for (const Probe& each : all_probes(0)) {
    if (Clock::now() > deadline) break;
    if (!is_arithmetic(each.kind) || probe::why_not_probed(each, *profile)) continue;
    const Result& result = results.emplace_back(station.probe(each));
    const bool answered = result.outcome == Outcome::pass || result.outcome == Outcome::wrong ||
                          result.outcome == Outcome::unsupported;
    if (!answered && !station.device_responds(std::nullopt)) break;
  }
  return results;
}

}  // namespace fftcheck
