// Zeros and convolutions, which FFTW lacks, done right. fused_faults.cpp does them wrong.
#pragma once

#include "tests/fault/fault.hpp"

namespace fftcheck::fault {

// The step's output, if the library takes `zeros` to be the zero ranges of its input and `filter`
// to be the filter of a convolution.
std::vector<std::complex<double>> fused_output(const Execution& run, const Zeros& zeros,
                                               const std::vector<std::complex<double>>& filter);

}  // namespace fftcheck::fault
