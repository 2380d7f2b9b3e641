// Value faults modelled on real bugs, which bench/fault_catalogue.py lists and describes. Each
// strikes in every case that has the feature it spoils.
#pragma once

#include <cmath>
#include <span>

#include "tests/fault/fault.hpp"
#include "tests/fault/own_fft.hpp"

namespace fftcheck::fault {

using ValueFaults = std::map<std::string, ValueFault>;

ValueFaults arithmetic_faults();
ValueFaults fused_faults();
ValueFaults layout_faults();
ValueFaults logic_faults();

inline ValueFaults with_modelled_faults(ValueFaults faults) {
  for (auto more : {arithmetic_faults(), fused_faults(), layout_faults(), logic_faults()})
    faults.merge(more);
  return faults;
}

// Replaces FFTW's output by that of own_fft.hpp, which has no DCT or DST.
inline void recompute(Execution& run, const Hooks& hooks = {}) {
  if (!is_r2r(run.step.kind)) run.output = own_transform(run.step, run.input, hooks);
}

inline double rms_of(std::span<const Complex> values) {
  double sum = 0;
  for (const auto value : values) sum += std::norm(value);
  return std::sqrt(sum / static_cast<double>(values.size()));
}

inline std::int64_t whole_number(const Fault& fault, const std::string& key, double otherwise) {
  return static_cast<std::int64_t>(fault.number(key, otherwise));
}

}  // namespace fftcheck::fault
