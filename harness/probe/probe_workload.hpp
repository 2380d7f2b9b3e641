// Which probes a run takes, on each device.
#pragma once

#include "harness/run_options.hpp"
#include "harness/workload.hpp"

namespace fftcheck {

// A probe that is named runs everywhere, if only to be declined. Otherwise a device gets those that
// its API has, and a CPU runtime, which compiles anew for each work-group size, a spread of sizes.
class ProbeWorkload : public Workload {
 public:
  // Throws UsageError for a bad name, and InconclusiveError if the filters leave nothing.
  explicit ProbeWorkload(const RunOptions& options);

  std::optional<Job> next() override;
  bool applies(const Job& job, const DeviceInfo& device) const override;
  Size size_on(const DeviceInfo& device) const override;
  std::string left_out_on(const DeviceInfo& device) const override;
  std::string fingerprint() const override;

 private:
  std::uint64_t count_on(const DeviceInfo& device, bool all_sizes) const;

  std::vector<Job> jobs_;
  std::size_t next_ = 0;
  bool named_, all_sizes_;
};

}  // namespace fftcheck
