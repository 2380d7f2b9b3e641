#include "core/backends.hpp"

namespace fftcheck {

const std::vector<Backend>& builtin_backends(Purpose purpose) {
  using namespace std::string_view_literals;
  static const auto declared_for = [](Purpose wanted) {
    std::vector<Backend> all = {
#include "backends.inc"
    };
    std::erase_if(all, [&](const Backend& each) { return purpose_of(each.name) != wanted; });
    return all;
  };
  static const auto transforms = declared_for(Purpose::transforms);
  static const auto probes = declared_for(Purpose::probes);
  return purpose == Purpose::probes ? probes : transforms;
}

const Backend* builtin_backend(std::string_view name) {
  for (const Backend& backend : builtin_backends(purpose_of(name))) {
    if (backend.name == name) return &backend;
  }
  return nullptr;
}

}  // namespace fftcheck
