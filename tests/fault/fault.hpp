// The back end "fault": real FFTW, spoiled as FFTCHECK_FAULT says, for faults that no real driver
// gives on demand. The variable holds faults joined by ';', each NAME[,KEY=VALUE...].
//
// These keys say when any fault strikes:
//   on=GLOB      only in matching cases       after=GLOB  only after one ran in this process
//   run=N        only in a plan's Nth run     once=FILE   only while FILE is absent; makes it
//   while=FILE   only while FILE exists       marks=FILE  makes FILE when it strikes
// The files *_faults.cpp list the names.
#pragma once

#include <complex>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "cases/step.hpp"
#include "core/outcome.hpp"
#include "drivers/api/driver.hpp"

namespace fftcheck::fault {

struct Fault {
  std::string name;
  std::map<std::string, std::string> keys;

  std::string text(const std::string& key, const std::string& otherwise = "") const;
  double number(const std::string& key, double otherwise) const;
};

std::vector<Fault> parse_faults(const std::string& text);

// Crashes, hangs and refusals. They strike at the key `stage`, by default execute.
using ProcessFault = std::function<void(const Fault&)>;
const std::map<std::string, ProcessFault>& process_faults();

// What a value fault may change, after a real execution.
struct Execution {
  const Step& step;
  std::vector<std::complex<double>> input, output;           // logical, the whole batch
  const std::vector<std::complex<double>>& previous_output;  // of this process
  // The buffers with their guards. `output` is written over `to` afterwards; a NaN with
  // leave_unwritten() in it keeps what was there before the execution.
  std::vector<std::byte>&from, &to;
  std::vector<std::complex<double>> filter;  // of a convolution, for the whole batch
};
std::complex<double> leave_unwritten();

using ValueFault = std::function<void(const Fault&, Execution&)>;
const std::map<std::string, ValueFault>& value_faults();

}  // namespace fftcheck::fault
