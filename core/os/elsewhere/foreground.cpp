// foreground.hpp on the systems whose loader has no LD_AUDIT.
#include "core/os/foreground.hpp"

#include "core/errors.hpp"

namespace fftcheck::os {
namespace {

[[noreturn]] void throw_needs_linux() {
  throw UsageError(
      "a program can be recorded only on Linux; here, save its arrays and use 'fftcheck check'");
}

}  // namespace

struct Foreground::State {};
Foreground::Foreground(const std::vector<std::string>& /*command*/,
                       const EnvironmentChanges& /*environment*/) {
  throw_needs_linux();
}
Foreground::~Foreground() = default;
std::optional<ExitStatus> Foreground::wait(double /*seconds*/) { throw_needs_linux(); }

struct SharedFile::State {};
SharedFile::SharedFile(const std::filesystem::path& /*file*/, std::size_t /*bytes*/) {
  throw_needs_linux();
}
SharedFile::~SharedFile() = default;
void* SharedFile::data() const { throw_needs_linux(); }
bool SharedFile::is_in_use() const { throw_needs_linux(); }

int process_id() { throw_needs_linux(); }

}  // namespace fftcheck::os
