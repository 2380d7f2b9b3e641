// VkFFT's configuration for a case, as the assignments that a reproducer makes.
#pragma once

#include "drivers/vkfft/parameters.hpp"
#include "harness/repro/subject.hpp"
#include "harness/repro/template.hpp"

namespace fftcheck::repro {

// As describe_library().
std::string describe_vkfft(const Subject& subject, vkfft::Api api, Values& values);

}  // namespace fftcheck::repro
