// A case as the settings of a clFFT plan.
#pragma once

#include <cstddef>
#include <vector>

#include "cases/case.hpp"
#include "drivers/gpu/device.hpp"

namespace fftcheck::clfft {

// CLFFT_COMPLEX_INTERLEAVED, CLFFT_HERMITIAN_INTERLEAVED and CLFFT_REAL.
enum class Elements { complex, hermitian, real };

struct Side {
  Elements elements = Elements::complex;
  std::vector<std::size_t> strides;  // fastest first
  std::size_t distance = 0;

  bool operator==(const Side&) const = default;
};

// The same plan serves both directions of c2c.
struct Parameters {
  bool double_precision = false;
  bool inplace = false;
  std::vector<std::size_t> lengths;  // fastest first
  Side in;
  Side out;
  std::size_t batch = 1;

  bool operator==(const Parameters&) const = default;
};

// `step` is one of steps(c). Throws Unsupported.
//
// clFFT divides a backward transform by N unless its scale is set to 1. With `normalize`, leave the
// scale alone: the setter takes a float, which would spoil f64.
Parameters parameters_for(const Case& step, const Arithmetic& arithmetic = {});

}  // namespace fftcheck::clfft
