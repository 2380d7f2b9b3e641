// FFTW in single and double precision: the control on the CPU. A failure here most likely points
// at fftcheck; docs/findings.md lists those that are FFTW's own.
#pragma once

#include "drivers/api/driver.hpp"

namespace fftcheck {

class FftwDriver : public Driver {
 public:
  std::vector<DeviceInfo> devices() override;
  std::vector<std::string> features() const override;
  void open(int /*device*/) override {}
  std::optional<std::string> declines(const Case& c) const override;
  std::unique_ptr<Plan> plan(const Case& c, const PlanOptions& options) override;
};

}  // namespace fftcheck
