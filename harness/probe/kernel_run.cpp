#include "harness/probe/kernel_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "cases/input/encoding.hpp"
#include "cases/layout.hpp"
#include "core/hash.hpp"

namespace fftcheck {
namespace {

// Repeated, this is a NaN in both precisions, and not one that arithmetic makes.
constexpr int poison = 0xff;

bool is_poison(const std::byte* bytes, std::size_t count) {
  return bytes[0] == std::byte{poison} && std::memcmp(bytes, bytes + 1, count - 1) == 0;
}

// A buffer with its guards.
class GuardedData {
 public:
  explicit GuardedData(std::size_t data_bytes) : bytes_(data_bytes + 2 * guard_bytes) {
    std::memset(bytes_.data(), poison, bytes_.size());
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

}  // namespace

KernelOutput run_kernel(Worker& worker, const Launch& launch,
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

}  // namespace fftcheck
