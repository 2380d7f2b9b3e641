// FFTW in single and double precision: the control on the CPU. A failure here points at fftcheck.
#pragma once

#include "drivers/driver.hpp"

namespace fftcheck {

class FftwDriver : public Driver {
 public:
  std::vector<DeviceInfo> devices() override;
  void open(int /*device*/) override {}
  std::optional<std::string> declines(const Case& c) const override;
  std::unique_ptr<Plan> plan(const Case& c, const PlanOptions& options) override;
};

// Why FFTW cannot run a case, on any machine.
std::optional<std::string> fftw_declines(const Case& c);

}  // namespace fftcheck
