// The standalone program of a bundle: one file that uses only the vendor's library.
#pragma once

#include "drivers/gpu/reproducer.hpp"
#include "harness/repro/reproduction.hpp"

namespace fftcheck::repro {

struct Program {
  std::string source;  // empty if there can be none
  std::string why_none;
  std::string needs;  // what the build needs, in words
  std::string build;  // shell commands, a line each
  std::string run;
  bool verifies = false;  // it has --verify
  std::string file = "repro.cpp", language = "cpp";
};

// With `calls`, that template takes the place of the back end's, and has `values` besides.
Program generate_program(const Reproduction& reproduction, const std::string& calls = "",
                         Values values = {});
// The same for a framework, in Python (script.cpp).
Program generate_script(const Reproduction& reproduction);

// Fills a Mustache template of templates/ or of the drivers' folders. The text is empty if there
// is no template of this name. Each can include another as {{>NAME_part}}.
std::string render(const std::string& name, const Values& values);

// What gives the template of this folder its values; null if the folder has no reproducer.
Describe* describer_of(std::string_view folder);

}  // namespace fftcheck::repro
