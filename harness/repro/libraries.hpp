// Each back end's part of a reproducer. It prints the very parameters that the driver passes, from
// drivers/*/parameters.hpp, so the two cannot disagree.
#pragma once

#include "harness/repro/subject.hpp"
#include "harness/repro/template.hpp"

namespace fftcheck::repro {

// Chooses the templates of the API and the library, and fills in their names. Returns what the
// build needs, in words. Throws Unsupported for a back end that has none.
std::string describe_library(const Subject& subject, Values& values);

// The buffers that a step reads and writes.
inline int source_buffer(const Subject& subject, const Step& step) {
  return step.back ? buffer_count(subject.c) - 1 : 0;
}
inline int target_buffer(const Subject& subject, const Step& step) {
  return step.back ? 0 : buffer_count(subject.c) - 1;
}

}  // namespace fftcheck::repro
