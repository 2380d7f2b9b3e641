#include "harness/trial/trial.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>

#include "cases/input/packing.hpp"
#include "cases/layout.hpp"
#include "core/hash.hpp"
#include "drivers/api/probe_driver.hpp"
#include "harness/workers/worker_client.hpp"
#include "reference/probe/judge.hpp"
#include "reference/probe/operands.hpp"

namespace fftcheck {
namespace {

struct KernelOutput {
  std::vector<double> values;
  std::map<Finding, std::string> damage;
  std::uint64_t input_hash = 0, output_hash = 0;
  double plan_seconds = 0, execute_seconds = 0;
};

// Repeated, this is a NaN in both precisions, and not one that arithmetic makes.
constexpr int poison_byte = 0xff;

bool is_poison(const std::byte* bytes, std::size_t count) {
  return bytes[0] == std::byte{poison_byte} && std::memcmp(bytes, bytes + 1, count - 1) == 0;
}

// A buffer with its guards.
class GuardedData {
 public:
  explicit GuardedData(std::size_t data_bytes) : bytes_(data_bytes + 2 * guard_bytes) {
    std::memset(bytes_.data(), poison_byte, bytes_.size());
  }

  std::span<std::byte> whole() { return bytes_; }
  std::span<std::byte> data() {
    return whole().subspan(guard_bytes, bytes_.size() - 2 * guard_bytes);
  }
  bool guards_intact() {
    return is_poison(bytes_.data(), guard_bytes) &&
           is_poison(whole().last(guard_bytes).data(), guard_bytes);
  }

 private:
  std::vector<std::byte> bytes_;
};

void write_operands(const std::vector<probe::Operands>& operands, Precision precision,
                    std::byte* place) {
  for (const auto& each : operands) {
    const double values[] = {each.a, each.b, each.c};
    encode(precision, values, 3, place);
    place += 3 * format_of(precision).bytes;
  }
}

void read_results(const Launch& launch, std::span<const std::byte> data, KernelOutput& output) {
  const std::size_t width = format_of(launch.precision).bytes;
  output.output_hash = hash_bytes(data);
  output.values.resize(launch.items());
  decode(launch.precision, data.data(), launch.items(), output.values.data());
  std::size_t unwritten = 0;
  for (std::size_t at = 0; at < data.size(); at += width)
    unwritten += is_poison(data.data() + at, width) ? 1 : 0;
  if (unwritten == 0) return;
  output.damage[Finding::unwritten] =
      fmt::format("{} of {} results were never written", unwritten, launch.items());
}

// Throws WorkerFailure.
KernelOutput run_kernel(WorkerClient& worker, const Launch& launch,
                        const std::vector<probe::Operands>& operands, int runs) {
  KernelOutput output;
  GuardedData input(launch.data_bytes(0)), results(launch.data_bytes(1));
  write_operands(operands, launch.precision, input.data().data());
  output.input_hash = hash_bytes(input.data());

  const Stopwatch planning;
  worker.ask(Stage::plan,
             {{"op", "probe"},
              {"probe", launch.probe},
              {"kernel", launch.kernel},
              {"precision", name_of(launch.precision)},
              {"fastmath", launch.fastmath},
              {"work_group", launch.work_group},
              {"groups", launch.groups}},
             [](const nlohmann::json& /*reply*/) {});
  output.plan_seconds = planning.seconds();
  worker.upload(0, 0, input.whole());
  worker.upload(1, 0, results.whole());
  for (int run = 0; run < runs; ++run) output.execute_seconds += worker.execute(0);
  worker.download(0, 0, input.whole());
  worker.download(1, 0, results.whole());
  worker.release();

  read_results(launch, results.data(), output);
  if (!input.guards_intact() || !results.guards_intact())
    output.damage[Finding::out_of_bounds] = "the kernel wrote outside its buffers";
  if (hash_bytes(input.data()) != output.input_hash)
    output.damage[Finding::input_modified] = "the kernel changed its input";
  return output;
}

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
  ProbeRun(WorkerClient& worker, const probe::Profile& profile, CaseEvidence& evidence)
      : worker_(worker),
        profile_(profile),
        evidence_(evidence),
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
    evidence_.compared = true;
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
    if (result_.findings.empty()) result_.message = judgement.message;
  }

  void add(Finding finding, const std::string& message) {
    auto& findings = result_.findings;
    if (std::find(findings.begin(), findings.end(), finding) != findings.end()) return;
    findings.push_back(finding);
    result_.message += (result_.message.empty() ? "" : "; ") + message;
  }

  WorkerClient& worker_;
  const probe::Profile& profile_;
  CaseEvidence& evidence_;
  Result& result_ = evidence_.measured;
  int usual_group_;
};

}  // namespace

Trial run_probe(WorkerClient& worker, const Probe& probe, const DeviceInfo& device,
                double timeout) {
  Trial trial;
  CaseEvidence& evidence = trial.evidence;
  Result& result = evidence.measured;
  result.name = probe_name(probe);
  const auto profile = probe::profile_of(device.details);
  evidence.declined =
      profile ? probe::why_not_probed(probe, *profile) : "this is not a probe worker";
  if (!profile || evidence.declined) return trial;
  worker.set_timeout(timeout);
  worker.take_log();
  try {
    ProbeRun(worker, *profile, evidence).run(probe, device);
    if (!result.findings.empty()) result.log = worker.take_log();
  } catch (WorkerFailure& failure) {
    // OpenCL declines a work-group size only when the kernel is launched.
    if (failure.status == ReplyStatus::unsupported) failure.stage = Stage::plan;
    if (result.findings.empty()) result = {result.name};
    evidence.failure = failure;
    if (is_swept(probe.kind) && is_failure(trial.result().outcome))
      evidence.failure->say_where(fmt::format("at work-group size {}", probe.work_group));
  }
  return trial;
}

}  // namespace fftcheck
