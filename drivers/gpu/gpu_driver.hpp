// The half of a driver and of a plan that depends only on the GPU API. Context is one of the
// layers that device.hpp describes.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "cases/layout.hpp"
#include "drivers/driver.hpp"
#include "drivers/gpu/device.hpp"

namespace fftcheck {

// The strictest promises that the arithmetic allows.
inline Promises promises_of(const Arithmetic& arithmetic, Precision precision) {
  Promises promises;
  promises.denormals_kept = precision == Precision::f64   ? arithmetic.f64_denormals
                            : precision == Precision::f16 ? arithmetic.f16_denormals
                                                          : arithmetic.f32_denormals;
  promises.rounds_to_nearest = arithmetic.rounds_to_nearest;
  return promises;
}

template <class Context>
class GpuPlan : public Plan {
 public:
  GpuPlan(Context& context, const Case& c) : context_(context) {
    for (int i = 0; i < buffer_count(c); ++i) {
      buffers_.emplace_back(context, data_bytes(c, i), guard_bytes);
    }
  }

  void upload(int buffer, std::uint64_t offset, std::span<const std::byte> bytes) override {
    buffers_.at(buffer).write(offset, bytes);
  }
  void download(int buffer, std::uint64_t offset, std::span<std::byte> bytes) override {
    buffers_.at(buffer).read(offset, bytes);
  }

 protected:
  using Buffer = typename Context::Buffer;

  Context& context() const { return context_; }
  Buffer& source(int step) { return step == 0 ? buffers_.front() : buffers_.back(); }
  Buffer& target(int step) { return step == 0 ? buffers_.back() : buffers_.front(); }

 private:
  Context& context_;
  std::deque<Buffer> buffers_;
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
