// The half of a driver and of a plan that depends only on the GPU API. Context is one of the
// layers that device.hpp describes.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "cases/step.hpp"
#include "drivers/api/driver.hpp"
#include "drivers/gpu/device.hpp"

namespace fftcheck {

// "name" from "name(arguments)". The lines that a driver shares with its reproducers wrap each call
// in CHECK, which the driver defines to throw an error with this name in it.
constexpr std::string_view function_in(std::string_view call) {
  return call.substr(0, call.find('('));
}

// The strictest promises that the arithmetic allows.
inline Promises promises_of(const Arithmetic& arithmetic, Precision precision) {
  Promises promises;
  promises.denormals_kept = precision == Precision::f64   ? arithmetic.f64_denormals
                            : precision == Precision::f16 ? arithmetic.f16_denormals
                                                          : arithmetic.f32_denormals;
  promises.rounds_to_nearest = arithmetic.rounds_to_nearest;
  return promises;
}

// What a driver has from GpuPlan and the worker loop, and then its `own`.
inline std::vector<std::string> plan_features(std::vector<std::string> own) {
  own.insert(own.end(), {"rebind", "replan", "locale"});
  return own;
}

template <class Context>
class GpuPlan : public Plan {
 public:
  GpuPlan(Context& context, const Case& c)
      : context_(context), steps_(resolve_steps(c)), handles_(buffers_in_set(c)) {
    for (int i = 0; i < set_count(c) * buffers_in_set(c); ++i) {
      buffers_.emplace_back(context, data_bytes(c, i % buffers_in_set(c)), guard_bytes);
    }
    use_set(0);
  }

  void rebind(int set) override { use_set(set); }

  void upload(int buffer, std::uint64_t offset, std::span<const std::byte> bytes) override {
    buffers_.at(first_ + buffer).write(offset, bytes);
  }
  void download(int buffer, std::uint64_t offset, std::span<std::byte> bytes) override {
    buffers_.at(first_ + buffer).read(offset, bytes);
  }

 protected:
  Context& context() const { return context_; }
  const std::vector<Step>& steps() const { return steps_; }
  const Step& step(int index) const { return steps_.at(index); }
  // A program that changes buffers keeps each new handle in the same variable, which a library that
  // compares only addresses would miss. Queued runs are pending together, so each has its own.
  auto* data(int buffer) {
    return step(0).queued ? buffers_.at(first_ + buffer).data() : &handles_.at(buffer);
  }

  // Waits for what `launch` submits, which with `queued` is every run.
  double submit(const std::function<void()>& launch) {
    const Step& s = step(0);
    return context_.timed([&] {
      for (int run = 0; run < runs_at_once(s); ++run) {
        if (s.queued && s.rebind) use_set(run);
        launch();
      }
    });
  }

  // Planning runs kernels too, and its status would not say that they took the device down.
  void plan_on_device(const std::function<void()>& plan) {
    try {
      plan();
    } catch (const std::runtime_error&) {
      context_.finish();
      throw;
    }
    context_.finish();
  }

  // `transforms` has one entry for each step, or one that serves both.
  template <class Transforms>
  double run(Transforms& transforms, int index) {
    const Step& s = step(index);
    auto& transform = index == 0 ? transforms.front() : transforms.back();
    return submit(
        [&] { transform.execute(s.sign(), data(s.source.buffer), data(s.target.buffer)); });
  }

 private:
  using Buffer = typename Context::Buffer;

  void use_set(std::size_t set) {
    first_ = set * handles_.size();
    for (std::size_t i = 0; i < handles_.size(); ++i) handles_[i] = *buffers_.at(first_ + i).data();
  }

  Context& context_;
  std::vector<Step> steps_;
  std::deque<Buffer> buffers_;
  std::size_t first_ = 0;  // of the set that is in use
  std::vector<std::remove_pointer_t<decltype(std::declval<Buffer&>().data())>> handles_;
};

template <class Context>
class GpuDriver : public Driver {
 public:
  std::vector<DeviceInfo> devices() override {
    std::vector<DeviceInfo> infos;
    for (const auto& listed : devices_) {
      infos.push_back(listed.info);
      name_library(infos.back());
    }
    return infos;
  }

  std::vector<std::string> features() const override { return plan_features({"queued"}); }

  void open(int index) override { context_.emplace(devices_.at(index)); }

 protected:
  // Adds the back end and the library to what the API said about a device.
  virtual void name_library(DeviceInfo& info) const = 0;

  Context& context() { return context_.value(); }
  const GpuDevice& device() const { return context_.value().device(); }

 private:
  decltype(Context::list_devices()) devices_ = Context::list_devices();
  std::optional<Context> context_;
};

}  // namespace fftcheck
