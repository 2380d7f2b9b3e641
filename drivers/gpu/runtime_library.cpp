#include "drivers/gpu/runtime_library.hpp"

#include "core/os/system.hpp"

namespace fftcheck {
namespace {

os::SharedLibrary load(const std::vector<std::string>& names, const std::string& problem,
                       const std::string& remedy) {
  std::string error;
  if (const auto library = os::SharedLibrary::open(names, error)) return *library;
  throw Unavailable(problem + " (" + error + "); " + remedy);
}

}  // namespace

RuntimeLibrary::RuntimeLibrary(const std::vector<std::string>& names, const std::string& problem,
                               const std::string& remedy)
    : library_(load(names, problem, remedy)), remedy_(remedy) {}

std::vector<std::string> library_names(const std::string& variable,
                                       std::vector<std::string> usual) {
  const auto chosen = os::get_variable(variable);
  if (chosen && !chosen->empty()) return {*chosen};
  return usual;
}

}  // namespace fftcheck
