// Loading a shared library with dlopen().
#include <dlfcn.h>

#include "core/os/library.hpp"

namespace fftcheck::os {

std::optional<SharedLibrary> SharedLibrary::open(const std::vector<std::string>& names,
                                                 std::string& error) {
  error.clear();
  for (const auto& name : names) {
    if (void* handle = ::dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) return SharedLibrary(handle);
    if (error.empty()) error = ::dlerror();
  }
  return std::nullopt;
}

void* SharedLibrary::address_of(const char* symbol) const { return ::dlsym(handle_, symbol); }

}  // namespace fftcheck::os
