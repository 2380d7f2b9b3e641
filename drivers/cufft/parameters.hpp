// A case as the arguments of cufftXtMakePlanMany and cufftXtExec, which hipFFT shares.
#pragma once

#include <cstdint>
#include <vector>

#include "cases/case.hpp"
#include "core/identity.hpp"
#include "core/metrics.hpp"
#include "drivers/gpu/device.hpp"

namespace fftcheck::cufft {

enum class Library { cufft, hipfft };

struct Side {
  bool complex = true;
  std::vector<long long> embed;  // empty: pass null, for the basic layout
  long long stride = 1;
  long long distance = 0;
  std::uint64_t offset_bytes = 0;  // added to the pointer

  bool operator==(const Side&) const = default;
};

// The same plan serves both directions of c2c. The execution type is the complex type.
struct Parameters {
  Precision precision = Precision::f32;
  std::vector<long long> n;  // fastest last
  Side in;
  Side out;
  long long batch = 1;

  bool operator==(const Parameters&) const = default;
};

// `step` is one of steps(c). Throws Unsupported.
Parameters parameters_for(const Case& step, Library library, const Arithmetic& arithmetic = {});

Promises promises_for(const Case& step, Library library);

Facts settings_of(const Parameters& parameters);

}  // namespace fftcheck::cufft
