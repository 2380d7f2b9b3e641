// A vendor's library that is loaded at run time, so that a worker starts without it and can say
// what to install.
#pragma once

#include <string>
#include <vector>

#include "core/os/library.hpp"
#include "drivers/api/driver.hpp"

// The function NAME of a RuntimeLibrary, with the type and the versioned symbol that its header
// gives it.
#define FFTCHECK_FUNCTION(library, name) (library).function<decltype(name)>(FFTCHECK_SYMBOL(name))
#define FFTCHECK_SYMBOL(name) #name

namespace fftcheck {

class RuntimeLibrary {
 public:
  // Loads the first of `names` that it can, or throws Unavailable with `problem` and `remedy`.
  RuntimeLibrary(const std::vector<std::string>& names, const std::string& problem,
                 const std::string& remedy);

  template <class Function>
  Function* function(const char* symbol) const {
    if (auto* found = library_.find<Function>(symbol)) return found;
    throw Unavailable("the installed library lacks " + std::string(symbol) + "; " + remedy_);
  }

 private:
  os::SharedLibrary library_;
  std::string remedy_;
};

// The file that `variable` names, and no other, so that a typo cannot test the wrong version.
// Without the variable, `usual`.
std::vector<std::string> library_names(const std::string& variable, std::vector<std::string> usual);

}  // namespace fftcheck
