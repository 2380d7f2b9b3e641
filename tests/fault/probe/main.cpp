// The worker "probe-fault": the host's arithmetic, posing as a device and spoiled as FFTCHECK_FAULT
// says. Beside the process faults of fault.hpp, which match the probe's name, it knows:
//
//   device,api=opencl|vulkan|cuda,profile=full|embedded,limit=WORK_GROUP_SIZE
//         ,rounding=zero,denormals=flush   what it does; it claims so too, unless claims=ieee
//   fast-sine,size=E[,lengths=N:N...]      the native sine and cosine are off by E, at every angle
//                                          or at those that first appear in these FFT lengths
//   any value fault whose `on` starts with "probe/"; `run` counts the launches of one probe
#include <cfenv>
#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>
#include <utility>

#include "cases/input/packing.hpp"
#include "cases/layout.hpp"
#include "drivers/api/probe_driver.hpp"
#include "drivers/api/worker.hpp"
#include "tests/fault/injector.hpp"

namespace fftcheck::fault {
namespace {

// Volatile keeps the compiler from moving the arithmetic past a change of rounding mode.
template <class T>
double compute(const std::string& kernel, const double* operands, const Fault& device) {
  const bool single = sizeof(T) == sizeof(float);
  const auto flushed = [&](T x) {
    return single && device.text("denormals") == "flush" && !std::isnormal(x) ? T{0} : x;
  };
  if (kernel.starts_with("probe_sin")) return static_cast<T>(std::sin(operands[0]));
  if (kernel.starts_with("probe_cos")) return static_cast<T>(std::cos(operands[0]));
  const volatile T a = flushed(static_cast<T>(operands[0])),
                   b = flushed(static_cast<T>(operands[1])), c = static_cast<T>(operands[2]);
  const bool truncates = single && device.text("rounding") == "zero";
  if (truncates) std::fesetround(FE_TOWARDZERO);
  const bool adds = kernel == "probe_add" || (kernel == "probe_add_or_mul" && c == 0);
  const volatile T result = adds                                               ? a + b
                            : kernel.ends_with("mul") || kernel == "probe_dot" ? a * b
                            : kernel == "probe_div"                            ? a / b
                            : kernel == "probe_sqrt"                           ? std::sqrt(a)
                            : kernel == "probe_fma"                            ? std::fma(a, b, c)
                                                                               : a * b + c;
  if (truncates) std::fesetround(FE_TONEAREST);
  return flushed(result);
}

bool is_spoiled_angle(const Fault& fault, double angle) {
  const std::string lengths = fault.text("lengths");
  if (lengths.empty()) return true;
  for (const auto text : split(lengths, ':')) {
    const std::int64_t length = parse_integer(text).value();
    const double step = 2 * std::numbers::pi / static_cast<double>(length);
    const double k = std::round(angle / step);
    if (round_to(Precision::f32, k * step) == angle && std::gcd(std::llround(k), length) == 1)
      return true;
  }
  return false;
}

class HostPlan : public Plan {
 public:
  HostPlan(const Injector& injector, const Launch& launch, int run)
      : injector_(injector), launch_(launch), run_(run) {
    for (const int i : {0, 1}) buffers_[i].resize(launch.data_bytes(i) + 2 * guard_bytes);
  }

  void upload(int buffer, std::uint64_t offset, std::span<const std::byte> bytes) override {
    std::memcpy(buffers_.at(buffer).data() + offset, bytes.data(), bytes.size());
  }
  void download(int buffer, std::uint64_t offset, std::span<std::byte> bytes) override {
    std::memcpy(bytes.data(), buffers_.at(buffer).data() + offset, bytes.size());
  }
  Promises promises(int /*step*/) const override { return {}; }

  double execute(int /*step*/) override {
    injector_.reach(Stage::execute, run_);
    // The harness runs a large job several times only to keep a device busy.
    if (std::exchange(done_, true)) return 0;
    std::vector<double> operands(3 * launch_.items());
    decode(launch_.precision, buffers_[0].data() + guard_bytes, operands.size(), operands.data());
    const Step no_transform(Case{.shape = {1}});
    Execution run{no_transform, {}, results_of(operands), injector_.previous_output, buffers_[0],
                  buffers_[1],  {}};
    for (const Fault& fault : injector_.faults) spoil(fault, operands, run);
    std::byte* place = buffers_[1].data() + guard_bytes;
    for (const auto& result : run.output) {
      const double value = round_to(launch_.precision, result.real());
      if (!std::isnan(value) || result.imag() != -1) encode(launch_.precision, &value, 1, place);
      place += format_of(launch_.precision).bytes;
    }
    return 0;
  }

 private:
  std::vector<std::complex<double>> results_of(const std::vector<double>& operands) const {
    const Fault device = injector_.device();
    const auto operation = launch_.precision == Precision::f32 ? compute<float> : compute<double>;
    std::vector<std::complex<double>> results(launch_.items());
    for (std::size_t i = 0; i < results.size(); ++i)
      results[i] = operation(launch_.kernel, &operands[3 * i], device);
    if (launch_.kernel != "probe_dot") return results;
    for (auto group = results.begin(); group != results.end(); group += launch_.work_group) {
      std::fill_n(group, launch_.work_group,
                  std::accumulate(group, group + launch_.work_group, std::complex<double>()));
    }
    return results;
  }

  void spoil(const Fault& fault, const std::vector<double>& operands, Execution& run) const {
    if (fault.name == "fast-sine") {
      if (!launch_.kernel.ends_with("_native") || !injector_.strikes(fault, run_)) return;
      const double size = fault.number("size", 1);
      for (std::size_t i = 0; i < run.output.size(); ++i)
        run.output[i] += is_spoiled_angle(fault, operands[3 * i]) ? size : 0;
    } else if (value_faults().contains(fault.name) && fault.text("on").starts_with("probe/") &&
               injector_.strikes(fault, run_)) {
      value_faults().at(fault.name)(fault, run);
    }
  }

  const Injector& injector_;
  Launch launch_;
  int run_;
  bool done_ = false;
  std::array<std::vector<std::byte>, 2> buffers_;
};

class FaultyProbeDriver : public ProbeDriver {
 public:
  std::vector<DeviceInfo> devices() override {
    const Fault given = injector_.device();
    const bool ieee = given.text("claims") == "ieee";
    // CL_FP_DENORM is 1, CL_FP_ROUND_TO_NEAREST 4 and CL_FP_ROUND_TO_ZERO 8.
    const int config = (ieee || given.text("denormals") != "flush" ? 1 : 0) |
                       (ieee || given.text("rounding") != "zero" ? 4 : 8);
    auto devices = injector_.devices("probe-fault", "no FFT library");
    for (DeviceInfo& device : devices) {
      device.max_buffer_bytes = 1 << 22;  // keeps the large job quick
      device.details = {
          {"probe_api", given.text("api", "opencl")},
          {"profile", given.text("profile") == "embedded" ? "EMBEDDED_PROFILE" : "FULL_PROFILE"},
          {"single_fp_config", "0x" + std::to_string(config)},
          {"fastmath_language", "CL3.0"},
          {"max_work_group_size", given.text("limit", "64")}};
    }
    return devices;
  }

  void open(int /*device*/) override {}

  std::unique_ptr<Plan> prepare(const Launch& launch) override {
    if (injector_.cases.empty() || injector_.cases.back() != launch.probe) {
      injector_.cases.push_back(launch.probe);
      launches_ = 0;
    }
    injector_.reach(Stage::plan);
    return std::make_unique<HostPlan>(injector_, launch, ++launches_);
  }

 private:
  Injector injector_;
  int launches_ = 0;
};

}  // namespace
}  // namespace fftcheck::fault

int main() { return fftcheck::serve<fftcheck::fault::FaultyProbeDriver>(); }
