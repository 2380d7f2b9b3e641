// The driver for cuFFT and for hipFFT, which mirrors its calls. Api supplies what differs:
//
//   Context, Handle, library                types, and which of the two it is
//   data_type(precision, complex)
//   name_library(info)
//   create, make_plan, execute, destroy     the library's functions, loaded by its constructor
#pragma once

#include <string_view>

#include "drivers/cufft/parameters.hpp"
#include "drivers/cufft/status.hpp"
#include "drivers/gpu/gpu_driver.hpp"
#include "drivers/gpu/mapping.hpp"
#include "drivers/gpu/owned.hpp"

namespace fftcheck::cufft {

template <class Api>
class XtPlan : public GpuPlan<typename Api::Context> {
 public:
  XtPlan(const Api& api, typename Api::Context& context, const Case& c)
      : GpuPlan<typename Api::Context>(context, c), api_(api), steps_(steps(c)) {
    for (const Case& step : steps_) {
      parameters_.push_back(parameters_for(step, Api::library, context.device().arithmetic));
      if (handles_.empty() || parameters_.back() != parameters_.front()) {
        add_handle(parameters_.back());
      }
    }
  }

  double execute(int step) override {
    const Parameters& p = parameters_.at(step);
    const auto handle = (step == 0 ? handles_.front() : handles_.back()).get();
    void* in = static_cast<std::byte*>(*this->source(step).data()) + p.in.offset_bytes;
    void* out = static_cast<std::byte*>(*this->target(step).data()) + p.out.offset_bytes;
    const int sign = is_backward(steps_[step]) ? 1 : -1;
    return this->context().timed(
        [&] { check_call(Api::library, api_.execute(handle, in, out, sign), "XtExec"); });
  }

  Promises promises(int step) const override { return promises_for(steps_.at(step), Api::library); }

  Facts settings() const override {
    Facts facts = settings_of(parameters_.front());
    facts["work_area_bytes"] = std::to_string(work_bytes_);
    return facts;
  }

 private:
  void add_handle(Parameters p) {
    typename Api::Handle handle{};
    check_call(Api::library, api_.create(&handle), "Create");
    handles_.emplace_back(handle, api_.destroy);
    const auto embed = [](Side& side) { return side.embed.empty() ? nullptr : side.embed.data(); };
    std::size_t work_bytes = 0;
    const int status =
        api_.make_plan(handle, static_cast<int>(p.n.size()), p.n.data(), embed(p.in), p.in.stride,
                       p.in.distance, Api::data_type(p.precision, p.in.complex), embed(p.out),
                       p.out.stride, p.out.distance, Api::data_type(p.precision, p.out.complex),
                       p.batch, &work_bytes, Api::data_type(p.precision, true));
    this->context().finish();  // planning runs kernels too
    check_planning(Api::library, status);
    work_bytes_ += work_bytes;
  }

  const Api& api_;
  std::vector<Case> steps_;
  std::vector<Parameters> parameters_;
  std::vector<Owned<typename Api::Handle>> handles_;
  std::size_t work_bytes_ = 0;
};

template <class Api>
class XtDriver : public GpuDriver<typename Api::Context> {
 public:
  std::optional<std::string> declines(const Case& c) const override {
    return reason_against([&] {
      for (const Case& step : steps(c))
        parameters_for(step, Api::library, this->device().arithmetic);
    });
  }

  std::unique_ptr<Plan> plan(const Case& c, const PlanOptions& /*options*/) override {
    return std::make_unique<XtPlan<Api>>(api_, this->context(), c);
  }

 private:
  void name_library(DeviceInfo& info) const override { api_.name_library(info); }

  Api api_;
};

}  // namespace fftcheck::cufft
