// Has a worker capture the calls that its library makes to the GPU API for one case.
#pragma once

#include "harness/workers/targets.hpp"

namespace fftcheck {

// The calls are C++ statements, in terms of the API's template for replays.
struct CapturedCalls {
  std::vector<std::string> declarations;
  std::vector<std::vector<std::string>> stages;  // planning, and then each execution
  std::map<std::string, std::string> files;      // kernels and tables, by name
  bool reads_back = false;  // a statement checks a result that the library read from the device
  bool ends_in_compiler = false;  // the last statement compiles a kernel, and did not succeed
};

// Executes each step `runs` times. Throws Unsupported with the reason, in words that continue
// "there is no program, since", and BuildChanged.
CapturedCalls capture_calls(const Target& target, const Case& c, std::int64_t runs, double timeout);

}  // namespace fftcheck
