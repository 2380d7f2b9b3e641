// The standalone program of a bundle: one C++ file that uses only the vendor's library.
#pragma once

#include "harness/repro/subject.hpp"

namespace fftcheck::repro {

struct Program {
  std::string source;  // empty if there can be none
  std::string why_none;
  std::string needs;  // what the build needs, in words
  std::string build;  // shell commands, a line each
  std::string run;
  bool verifies = false;  // it has --verify
};

Program generate_program(const Subject& subject);

}  // namespace fftcheck::repro
