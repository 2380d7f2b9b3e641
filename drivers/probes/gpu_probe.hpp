// The half of a probe worker that is the same on every API. `On` supplies the rest:
//   On::Context, On::api                       the API's layer (gpu/device.hpp) and its name
//   On::describe(device)                       adds to, or corrects, what the layer said
//   On::Program(context, launch)               compiled once for each On::program_key(launch)
//   On::Kernel(context, program, launch, input, output)   whose enqueue() starts it
#pragma once

#include <map>

#include "cases/layout.hpp"
#include "drivers/api/probe_driver.hpp"

namespace fftcheck::probe {

// This worker's kernels.cl, kernels.comp or kernels.cu, which the build embeds.
extern const char* const kernel_source;

template <class On>
class KernelPlan : public Plan {
 public:
  using Context = typename On::Context;

  KernelPlan(Context& context, const typename On::Program& program, const Launch& launch)
      : context_(context),
        input_(context, launch.data_bytes(0), guard_bytes),
        output_(context, launch.data_bytes(1), guard_bytes),
        kernel_(context, program, launch, input_, output_) {}

  void upload(int buffer, std::uint64_t offset, std::span<const std::byte> bytes) override {
    (buffer == 0 ? input_ : output_).write(offset, bytes);
  }
  void download(int buffer, std::uint64_t offset, std::span<std::byte> bytes) override {
    (buffer == 0 ? input_ : output_).read(offset, bytes);
  }
  double execute(int /*step*/) override {
    return context_.timed([&] { kernel_.enqueue(); });
  }
  Promises promises(int /*step*/) const override { return {}; }

 private:
  Context& context_;
  typename Context::Buffer input_, output_;
  typename On::Kernel kernel_;
};

template <class On>
class GpuProbeDriver : public ProbeDriver {
 public:
  GpuProbeDriver() {
    for (auto& device : devices_) {
      device.info.key.backend = std::string("probe-") + On::api;
      device.info.key.library = "no FFT library";
      device.info.details["probe_api"] = On::api;
      On::describe(device);
    }
  }

  std::vector<DeviceInfo> devices() override {
    std::vector<DeviceInfo> infos(devices_.size());
    for (std::size_t i = 0; i < infos.size(); ++i) infos[i] = devices_[i].info;
    return infos;
  }

  void open(int index) override { context_.emplace(devices_.at(index)); }

  std::unique_ptr<Plan> prepare(const Launch& launch) override {
    auto& context = context_.value();
    if (launch.precision == Precision::f64 && !context.device().arithmetic.f64)
      throw Unsupported("the device has no f64");
    const auto program = programs_.try_emplace(On::program_key(launch), context, launch).first;
    return std::make_unique<KernelPlan<On>>(context, program->second, launch);
  }

 private:
  decltype(On::Context::list_devices()) devices_ = On::Context::list_devices();
  std::optional<typename On::Context> context_;
  std::map<std::string, typename On::Program> programs_;
};

}  // namespace fftcheck::probe
