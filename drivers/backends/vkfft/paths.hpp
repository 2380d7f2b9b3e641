// Names the code that a plan uses, by the choices of VkFFT's planner that its generator branches
// on. Like configuration.hpp, it compiles against every version.
#pragma once

#include <string>
#include <vector>

#include "cases/step.hpp"

// Whether this version has the field, and it is not zero.
#define FFTCHECK_IS_ON(constants, field)       \
  [](const auto& given) {                      \
    if constexpr (requires { given.field; }) { \
      return given.field != 0;                 \
    } else {                                   \
      return false;                            \
    }                                          \
  }(constants)

namespace fftcheck::vkfft {

inline const char* words_if(bool condition, const char* words) { return condition ? words : ""; }

// A path for each part of a pass that varies apart from the others: what it computes, how it moves
// its data, which buffers it is given, and its butterflies. `place` says which pass of which sort
// of axis it is.
template <class Constants>
void add_pass_paths(const Constants& k, const Step& step, const std::string& place,
                    std::vector<std::string>& paths) {
  const std::string precision(name_of(step.precision));
  const std::string transform =
      std::string(name_of(step.kind)) + words_if(step.inverse, " inverse");
  paths.push_back(
      transform + " " + precision + ", " + place + words_if(k.useBluesteinFFT != 0, ", Bluestein") +
      words_if(k.reverseBluesteinMultiUpload != 0, " on its way back") +
      words_if(FFTCHECK_IS_ON(k, useRaderMult), ", Rader by products") +
      words_if(FFTCHECK_IS_ON(k, useRaderFFT), ", Rader by FFT") +
      words_if(k.mergeSequencesR2C != 0, ", rows in pairs") +
      words_if(FFTCHECK_IS_ON(k, forceCallbackVersionRealTransforms), ", by callbacks"));

  const bool shifted =
      k.performWorkGroupShift[0] + k.performWorkGroupShift[1] + k.performWorkGroupShift[2] != 0;
  paths.push_back(
      transform + ", " + place +
      (k.readToRegisters != 0 ? ", reads to registers" : ", reads to shared memory") +
      (k.writeFromRegisters != 0 ? ", writes from registers" : ", writes from shared memory") +
      words_if(k.axisSwapped != 0, ", threads swapped") +
      words_if(k.registerBoost > 1, ", register boost") + words_if(shifted, ", several launches"));
  paths.push_back(transform + (step.inplace ? " in place, " : " out of place, ") + place +
                  words_if(k.useBluesteinFFT != 0, ", Bluestein") +
                  (step.shape.size() > 1 ? ", among other axes" : ", the only axis"));
  if (!step.zeros.empty() || !step.freqzeros.empty()) {
    paths.push_back(transform + ", " + place + words_if(k.useBluesteinFFT != 0, ", Bluestein") +
                    (step.zeros.empty() ? ", zeros in the spectrum" : ", zeros in the signal") +
                    words_if(k.zeropad[0] != 0, ", not read") +
                    words_if(k.zeropad[1] != 0, ", not written"));
  }
  if (k.useUint64 != 0) paths.push_back("64-bit indices, " + place);

  constexpr int largest_radix = 32;  // a larger one is a prime of Rader's algorithm
  for (int stage = 0; stage < static_cast<int>(k.numStages); ++stage) {
    const auto radix = static_cast<int>(k.stageRadix[stage]);
    paths.push_back(
        precision + (radix > largest_radix ? " large prime" : " radix " + std::to_string(radix)) +
        (stage == 0 ? ", first stage" : ", later stage") + words_if(k.LUT == 0, ", native sine"));
  }
}

template <class Application>
void add_paths(const Application& app, const Step& step, std::vector<std::string>& paths) {
  const auto& plan = *(step.sign() == 1 ? app.localFFTPlan_inverse : app.localFFTPlan);
  for (std::size_t axis = 0; axis < app.configuration.FFTdim; ++axis) {
    const auto passes = plan.numAxisUploads[axis];
    for (std::size_t pass = 0; pass < passes; ++pass) {
      const std::string place = (axis == 0 ? "contiguous axis, pass " : "strided axis, pass ") +
                                std::to_string(pass + 1) + " of " + std::to_string(passes);
      for (const auto* kernel : {&plan.axes[axis][pass], &plan.inverseBluesteinAxes[axis][pass]}) {
        if (kernel->specializationConstants.numStages > 0)
          add_pass_paths(kernel->specializationConstants, step, place, paths);
      }
    }
  }
  if (FFTCHECK_IS_ON(plan, bigSequenceEvenR2C) || FFTCHECK_IS_ON(plan, multiUploadR2C)) {
    paths.push_back(std::string(name_of(step.kind)) + " " + std::string(name_of(step.precision)) +
                    ", a complex transform of half the length");
  }
}

}  // namespace fftcheck::vkfft
