#include "cases/probe.hpp"

#include <fmt/core.h>

#include <bit>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

constexpr std::string_view prefix = "probe/";

Probe parse_swept(ProbeKind kind, const std::vector<std::string_view>& parts,
                  std::string_view name) {
  const bool has_size = parts.size() == 2 && parts[1].starts_with("wg=");
  const auto size = has_size ? parse_integer(parts[1].substr(3)).value_or(0) : 0;
  if (size < 1 || size > max_probed_work_group) {
    throw UsageError(fmt::format("{} needs a work-group size from 1 to {}, as in probe/{}/wg=12",
                                 in_quotes(name), max_probed_work_group, name_of(kind)));
  }
  return {.kind = kind, .work_group = static_cast<int>(size)};
}

}  // namespace

std::vector<Probe> all_probes(int largest) {
  std::vector<Probe> probes;
  // Fast math changes nothing in f64, and native functions exist only in f32.
  for (const Probe variant :
       {Probe{}, Probe{.precision = Precision::f64}, Probe{.fastmath = true}}) {
    for (const ProbeKind kind : all_values<ProbeKind>()) {
      if (is_arithmetic(kind) && (!is_native(kind) || variant == Probe{}))
        probes.push_back({kind, variant.precision, variant.fastmath});
    }
  }
  probes.push_back({ProbeKind::after_large_job});
  for (int size = 1; size <= largest; ++size) {
    for (const ProbeKind kind : {ProbeKind::saxpy, ProbeKind::dot})
      probes.push_back({.kind = kind, .work_group = size});
  }
  return probes;
}

bool is_in_spread(int work_group) {
  const auto size = static_cast<unsigned>(work_group);
  return size <= 33 || std::has_single_bit(size - 1) || std::has_single_bit(size) ||
         std::has_single_bit(size + 1);
}

std::string probe_name(const Probe& probe) {
  std::string name = fmt::format("{}{}", prefix, name_of(probe.kind));
  if (is_swept(probe.kind)) name += fmt::format("/wg={}", probe.work_group);
  if (is_arithmetic(probe.kind)) name += fmt::format("/{}", name_of(probe.precision));
  return probe.fastmath ? name + "/fastmath" : name;
}

Probe parse_probe(std::string_view name) {
  std::string rest = lower(trim(name));
  if (rest.starts_with(prefix)) rest.erase(0, prefix.size());
  const auto parts = split(rest, '/');
  const auto kind = from_name<ProbeKind>(parts.front());
  if (!kind) {
    throw UsageError(fmt::format("unknown probe {}; {}", in_quotes(name),
                                 suggest(parts.front(), all_names<ProbeKind>())));
  }
  if (is_swept(*kind)) return parse_swept(*kind, parts, name);
  std::vector<std::string> alike;
  for (const Probe& probe : all_probes(0)) {
    if (probe.kind != *kind) continue;
    alike.push_back(probe_name(probe));
    if (alike.back().substr(prefix.size()) == rest) return probe;
  }
  throw UsageError(
      fmt::format("unknown probe {}; use one of: {}", in_quotes(name), join(alike, ", ")));
}

}  // namespace fftcheck
