#include "harness/run/workload.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "reference/probe/promise.hpp"

namespace fftcheck {
namespace {

// Nearly all of it is the compiler's.
constexpr double probe_cost = 100'000;

bool is_offered(const Probe& probe, const std::optional<probe::Profile>& profile, bool all_sizes) {
  // Whatever this worker is, its results will say that it is no probe worker.
  if (!profile) return !is_swept(probe.kind);
  if (probe.work_group > profile->max_work_group) return false;
  if (!is_swept(probe.kind)) return !probe::why_not_probed(probe, *profile);
  return all_sizes || is_in_spread(probe.work_group) || probe.work_group == profile->max_work_group;
}

}  // namespace

ProbeWorkload::ProbeWorkload(const RunOptions& options)
    : named_(!options.selection.cases.empty()), all_sizes_(options.all_sizes) {
  std::vector<Probe> probes = named_ ? std::vector<Probe>() : all_probes();
  for (const auto& name : options.selection.cases) {
    const Probe probe = parse_probe(name);
    if (std::find(probes.begin(), probes.end(), probe) == probes.end()) probes.push_back(probe);
  }
  const auto& filters = options.selection.filters;
  for (const Probe& probe : probes) {
    const std::string name = probe_name(probe);
    if (filters.empty() || std::any_of(filters.begin(), filters.end(),
                                       [&](const auto& glob) { return glob_match(glob, name); }))
      jobs_.push_back({jobs_.size(), name, probe, probe_cost});
  }
  if (jobs_.empty())
    throw InconclusiveError("no probe is selected; check --filter with 'fftcheck probe --list'");
}

std::optional<Job> ProbeWorkload::next() {
  return next_ < jobs_.size() ? std::optional(jobs_[next_++]) : std::nullopt;
}

bool ProbeWorkload::applies(const Job& job, const DeviceInfo& device) const {
  return named_ || is_offered(std::get<Probe>(job.subject), probe::profile_of(device.details),
                              all_sizes_ || device.gpu);
}

std::uint64_t ProbeWorkload::count_on(const DeviceInfo& device, bool all_sizes) const {
  const auto profile = probe::profile_of(device.details);
  return std::count_if(jobs_.begin(), jobs_.end(), [&](const Job& job) {
    return named_ || is_offered(std::get<Probe>(job.subject), profile, all_sizes || device.gpu);
  });
}

Workload::Size ProbeWorkload::size_on(const DeviceInfo& device) const {
  const std::uint64_t count = count_on(device, all_sizes_);
  return {count, static_cast<double>(count) * probe_cost};
}

std::string ProbeWorkload::left_out_on(const DeviceInfo& device) const {
  const std::uint64_t left = count_on(device, true) - count_on(device, all_sizes_);
  if (left == 0) return "";
  return fmt::format(
      "{} on {}: a CPU runtime gets a spread of work-group sizes; --all-sizes runs all",
      count_of(left, "probe"), label(device.key));
}

std::string ProbeWorkload::fingerprint() const {
  std::uint64_t hash = hash_text(all_sizes_ ? "all sizes" : "spread");
  for (const Job& job : jobs_) hash = hash_text(job.name, hash);
  return to_hex(hash);
}

}  // namespace fftcheck
