#include "harness/probe/probe_trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "core/hash.hpp"
#include "harness/probe/kernel_run.hpp"
#include "reference/probe/judge.hpp"

namespace fftcheck {
namespace {

// Several, so that a wrong group offset shows.
constexpr std::uint32_t swept_groups = 5;
// Just under the 65535 that every Vulkan device can dispatch.
constexpr std::uint64_t large_job_groups = 60'000;
constexpr int large_job_runs = 8;

std::string kernel_of(ProbeKind kind) {
  if (kind == ProbeKind::rounding || kind == ProbeKind::denormals) return "probe_add_or_mul";
  std::string kernel = fmt::format("probe_{}", name_of(kind));
  std::replace(kernel.begin(), kernel.end(), '-', '_');
  return kernel;
}

class ProbeRun {
 public:
  ProbeRun(Worker& worker, const probe::Profile& profile, Result& result)
      : worker_(worker),
        profile_(profile),
        result_(result),
        usual_group_(static_cast<int>(std::bit_floor(static_cast<unsigned>(
            std::min(probe::arithmetic_work_group, profile.max_work_group))))) {}

  void run(const Probe& probe, const DeviceInfo& device) {
    if (is_arithmetic(probe.kind)) {
      const auto operands = probe::arithmetic_operands(probe);
      const KernelOutput output = launch(probe, operands);
      record(output, probe::judge_arithmetic(probe, profile_, operands, output.values));
    } else if (is_swept(probe.kind)) {
      run_swept(probe, swept_groups, 1);
    } else {
      run_around_large_job(device);
    }
  }

 private:
  KernelOutput launch(const Probe& probe, const std::vector<probe::Operands>& operands,
                      int runs = 1) {
    const auto size =
        static_cast<std::uint32_t>(is_swept(probe.kind) ? probe.work_group : usual_group_);
    return run_kernel(worker_,
                      {result_.name, kernel_of(probe.kind), probe.precision, probe.fastmath, size,
                       static_cast<std::uint32_t>(operands.size() / size)},
                      operands, runs);
  }

  void run_swept(const Probe& probe, std::uint64_t groups, int runs) {
    const auto operands = probe::integer_operands(groups * probe.work_group);
    const KernelOutput output = launch(probe, operands, runs);
    record(output, probe::judge_swept(probe, operands, output.values));
  }

  // The small jobs round, so their bits depend on any mode or state that the large one disturbs.
  void run_around_large_job(const DeviceInfo& device) {
    const auto operands = probe::arithmetic_operands({ProbeKind::mul});
    const std::array<Probe, 2> small = {
        {{ProbeKind::sin}, {.kind = ProbeKind::dot, .work_group = usual_group_}}};
    const std::array before = {launch(small[0], operands), launch(small[1], operands)};
    std::uint64_t groups = large_job_groups;
    const std::uint64_t group_bytes = 3 * sizeof(float) * usual_group_;
    if (device.max_buffer_bytes > 0)
      groups = std::clamp<std::uint64_t>(device.max_buffer_bytes / 2 / group_bytes, 1, groups);
    run_swept({.kind = ProbeKind::saxpy, .work_group = usual_group_}, groups, large_job_runs);
    for (std::size_t i = 0; i < small.size(); ++i) {
      const KernelOutput after = launch(small[i], operands);
      for (const auto& [finding, message] : after.damage) add(finding, message);
      if (after.output_hash == before[i].output_hash) continue;
      add(Finding::unrepeatable,
          fmt::format("{} gave other bits for the same input after a job of {} work-items",
                      name_of(small[i].kind), groups * usual_group_));
    }
  }

  void record(const KernelOutput& output, const probe::Judgement& judgement) {
    constexpr double not_measured = std::numeric_limits<double>::quiet_NaN();
    result_.outcome = Outcome::pass;
    result_.reference = "long-double";
    result_.metrics = {not_measured, not_measured, 0, 0, {judgement.max_ulp, judgement.mean_ulp}};
    result_.plan_seconds = output.plan_seconds;
    result_.execute_seconds = output.execute_seconds;
    result_.input_hash = to_hex(output.input_hash);
    result_.output_hash = to_hex(output.output_hash);
    for (const auto& [finding, message] : output.damage) add(finding, message);
    // What was never written says nothing about the arithmetic.
    if (output.damage.contains(Finding::unwritten)) return;
    if (judgement.finding) add(*judgement.finding, judgement.message);
    if (result_.outcome == Outcome::pass) result_.message = judgement.message;
  }

  void add(Finding finding, const std::string& message) {
    auto& findings = result_.findings;
    result_.outcome = Outcome::wrong;
    if (std::find(findings.begin(), findings.end(), finding) != findings.end()) return;
    findings.push_back(finding);
    result_.message += (result_.message.empty() ? "" : "; ") + message;
  }

  Worker& worker_;
  const probe::Profile& profile_;
  Result& result_;
  int usual_group_;
};

}  // namespace

Trial run_probe(Worker& worker, const Probe& probe, const DeviceInfo& device, double timeout) {
  Trial trial{{probe_name(probe)}};
  Result& result = trial.result;
  const auto profile = probe::profile_of(device.details);
  if (const auto why =
          profile ? probe::why_not_probed(probe, *profile) : "this is not a probe worker") {
    result.outcome = Outcome::unsupported;
    result.message = *why;
    return trial;
  }
  worker.set_timeout(timeout);
  worker.take_log();
  try {
    ProbeRun(worker, *profile, result).run(probe, device);
    if (result.outcome == Outcome::wrong) result.log = worker.take_log();
  } catch (WorkerFailure& failure) {
    // OpenCL declines a work-group size only when the kernel is launched.
    if (failure.status == ReplyStatus::unsupported) failure.stage = Stage::plan;
    if (result.findings.empty()) result = {result.name};
    trial.failure = failure;
    record_failure(failure, result);
    if (is_swept(probe.kind) && is_failure(result.outcome))
      result.message = fmt::format("at work-group size {}, {}", probe.work_group, result.message);
  }
  return trial;
}

}  // namespace fftcheck
