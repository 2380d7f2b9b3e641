// The kernel-only program of a bundle: it hands the GPU API what the library did, with no library.
#pragma once

#include "harness/repro/bundle.hpp"

namespace fftcheck::repro {

struct KernelProgram {
  // replay.cpp, then its kernels and tables in replay-data/. It also reads the bundle's .npy files.
  // Empty if there can be no program.
  std::vector<File> files;
  std::string why_none;  // continues "there is none, since"
  std::string needs;     // what the build needs, in words
  std::string build;     // shell commands, a line each, for the bundle's folder
  std::string run;
  // The driver's compiler failed, so the program ends there, and passes if the kernel compiles.
  bool only_compiles = false;
};

// Plans the case once more in a new worker of the target, which launches no kernel. A failure of
// that worker is a reason, not an exception. Throws Interrupted and BuildChanged.
KernelProgram generate_kernel_program(const Reproduction& reproduction, const Target& target,
                                      const TrialSettings& settings);

}  // namespace fftcheck::repro
