// What a probe worker implements: it runs our own kernels, and no FFT library.
//
// Every kernel has the same shape. Work-item i reads three values at 3i from buffer 0, and writes
// one at i to buffer 1. The harness fills, runs and reads the plan as it does an FFT's.
#pragma once

#include "drivers/api/driver.hpp"

namespace fftcheck {

struct Launch {
  std::string probe;  // the name of the probe that it is part of
  std::string kernel;
  Precision precision = Precision::f32;
  bool fastmath = false;
  std::uint32_t work_group = 1;
  std::uint32_t groups = 1;

  std::size_t items() const { return std::size_t{work_group} * groups; }
  std::size_t data_bytes(int buffer) const {
    return items() * format_of(precision).bytes * (buffer == 0 ? 3 : 1);
  }
};

// Its devices' details hold "probe_api" and "max_work_group_size".
class ProbeDriver : public Driver {
 public:
  virtual std::unique_ptr<Plan> prepare(const Launch& launch) = 0;

  std::optional<std::string> declines(const Case& /*c*/) const final { return no_fft; }
  std::unique_ptr<Plan> plan(const Case& /*c*/, const PlanOptions& /*options*/) final {
    throw Unsupported(no_fft);
  }

 private:
  static constexpr const char* no_fft = "a probe worker has no FFT library; use 'fftcheck probe'";
};

}  // namespace fftcheck
