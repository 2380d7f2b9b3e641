// The VkFFT driver. VkFFT picks its API at compile time, so each worker (on_*.cpp) includes this
// once, after defining VKFFT_BACKEND, and supplies a Binding:
//
//   Context, api, extension            the API's layer, its name, and that of its source files
//   attach(configuration, context)     gives the plan the API's handles
//   attach(launch, context)            the same for a launch
//   describe(info)                     optional: what else the key depends on
//   require(c)                         optional: throws Unsupported for what this machine lacks
#pragma once

#include <vkFFT.h>
#include <vkfft_headers_hash.h>

#include "drivers/gpu/gpu_driver.hpp"
#include "drivers/gpu/mapping.hpp"
#include "drivers/gpu/owned.hpp"
#include "drivers/vkfft/configuration.hpp"
#include "drivers/vkfft/status.hpp"

namespace fftcheck::vkfft {

template <class Binding>
class VkfftPlan : public GpuPlan<typename Binding::Context> {
 public:
  VkfftPlan(typename Binding::Context& context, const Case& c, Parameters parameters,
            const PlanOptions& options)
      : GpuPlan<typename Binding::Context>(context, c), parameters_(std::move(parameters)) {
    VkFFTConfiguration configuration{};
    configure(configuration, parameters_);
    Binding::attach(configuration, context);
    if (parameters_.buffers_at_plan) bind_buffers(configuration);
    configuration.keepShaderCode = options.keep_kernels;
    const VkFFTResult status = initializeVkFFT(app_.get(), configuration);
    // After a failure VkFFT has cleaned up by itself.
    if (status == VKFFT_SUCCESS) initialised_ = {app_.get(), deleteVkFFT};
    context.finish();  // planning runs kernels too, and the status would not say that they died
    check(status, "initializeVkFFT");
    if (options.keep_kernels) kernels_ = take_kernels(*app_, Binding::extension);
    settings_ = effective_settings(*app_, parameters_);
  }

  double execute(int step) override {
    VkFFTLaunchParams launch{};
    Binding::attach(launch, this->context());
    if (!parameters_.buffers_at_plan) bind_buffers(launch);
    const int direction = parameters_.directions.at(step);
    return this->context().timed(
        [&] { check(VkFFTAppend(app_.get(), direction, &launch), "VkFFTAppend"); });
  }

  Promises promises(int step) const override {
    const Arithmetic& arithmetic = this->context().device().arithmetic;
    Promises promised = promises_of(arithmetic, parameters_.precision);
    // Such an inverse reads `buffer`, which is also where VkFFT works.
    promised.input_preserved =
        !(parameters_.inverse_return_to_input_buffer && parameters_.directions.at(step) == 1);
    if (parameters_.use_lut != 1) promised.trig_error = arithmetic.native_sine_error;
    promised.paired_items = pairs_items(*app_, parameters_);
    return promised;
  }

  Facts settings() const override { return settings_; }
  std::vector<Kernel> kernels() const override { return kernels_; }

 private:
  template <class Fields>
  void bind_buffers(Fields& to) {
    const auto data = [&](const Side& side) {
      return (side.buffer == 0 ? this->source(0) : this->target(0)).data();
    };
    to.buffer = data(parameters_.buffer);
    if (parameters_.is_input_formatted) to.inputBuffer = data(parameters_.input_buffer);
  }

  Parameters parameters_;
  std::unique_ptr<VkFFTApplication> app_ = std::make_unique<VkFFTApplication>();
  Owned<VkFFTApplication*> initialised_;
  Facts settings_;
  std::vector<Kernel> kernels_;
};

template <class Binding>
class VkfftDriver : public GpuDriver<typename Binding::Context> {
 public:
  std::optional<std::string> declines(const Case& c) const override {
    return reason_against([&] { parameters_of(c); });
  }

  std::unique_ptr<Plan> plan(const Case& c, const PlanOptions& options) override {
    return std::make_unique<VkfftPlan<Binding>>(this->context(), c, parameters_of(c), options);
  }

 private:
  Parameters parameters_of(const Case& c) const {
    Parameters parameters = parameters_for(c, Binding::api, release_, this->device());
    if constexpr (requires { Binding::require(c); }) Binding::require(c);
    return parameters;
  }

  void name_library(DeviceInfo& info) const override {
    info.key.backend = "vkfft-" + std::string(name_of(Binding::api));
    info.key.library = release_.name();
    info.details["vkfft_headers"] = FFTCHECK_VKFFT_HEADERS_HASH;
    if constexpr (requires { Binding::describe(info); }) Binding::describe(info);
  }

  Release release_ = release_of<VkFFTConfiguration>(VkFFTGetVersion());
};

}  // namespace fftcheck::vkfft
