// The part of system.hpp that is the same on every platform.
#include "core/os/system.hpp"

#include <cstdlib>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/errors.hpp"

namespace fftcheck::os {
namespace {

std::filesystem::path installation_prefix() {
  // CI files often set a variable to nothing, which must not mean the working folder.
  if (const auto prefix = get_variable("FFTCHECK_PREFIX"); prefix && !prefix->empty())
    return *prefix;
  return executable_path().parent_path().parent_path();
}

}  // namespace

std::filesystem::path libexec_folder(const std::optional<std::string>& prefix) {
  return (prefix ? std::filesystem::path(*prefix) : installation_prefix()) / "libexec" / "fftcheck";
}

std::filesystem::path share_folder() { return installation_prefix() / "share" / "fftcheck"; }

std::optional<std::string> get_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr) return std::nullopt;
  return value;
}

std::optional<std::uint64_t> heap_bytes() {
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 33
  // It counts nothing if another allocator has taken its place, as under a sanitizer.
  if (const auto heap = mallinfo2(); heap.uordblks > 0) return heap.uordblks + heap.hblkhd;
#endif
  return std::nullopt;
}

void throw_if_interrupted() {
  if (interrupted()) throw Interrupted();
}

}  // namespace fftcheck::os
