// The part of system.hpp that Linux and macOS share.
#include <dlfcn.h>
#include <fcntl.h>
#include <pwd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

#include "core/os/interrupt.hpp"
#include "core/os/library.hpp"
#include "core/os/system.hpp"

namespace fftcheck::os {
namespace {

// A program that ran out of files has usually removed a few again before anyone looks.
constexpr fsfilcnt_t least_free_files = 32;

std::atomic<bool> interrupt_seen{false};

void note_interrupt(int number) {
  interrupt_seen = true;
  if (number == SIGINT) std::signal(SIGINT, SIG_DFL);
}

std::optional<std::uint64_t> finite_limit(rlim_t limit) {
  if (limit == RLIM_INFINITY) return std::nullopt;
  return limit;
}

rlimit stack_limits() {
  rlimit limits{};
  ::getrlimit(RLIMIT_STACK, &limits);
  return limits;
}

}  // namespace

std::optional<std::uint64_t> stack_limit_bytes() { return finite_limit(stack_limits().rlim_cur); }

std::optional<std::uint64_t> hard_stack_limit_bytes() {
  return finite_limit(stack_limits().rlim_max);
}

PersonalNames personal_names() {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  const passwd* account = ::getpwuid(::getuid());
  return {account != nullptr ? account->pw_name : get_variable("USER").value_or(""), host.data(),
          get_variable("HOME").value_or(account != nullptr ? account->pw_dir : "")};
}

std::optional<int> terminal_columns(std::FILE* stream) {
  if (::isatty(::fileno(stream)) == 0 || get_variable("TERM") == "dumb") return std::nullopt;
  winsize size{};
  return ::ioctl(::fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void occupy_closed_streams() {
  // Each call gets the lowest number that is free.
  int fd = 0;
  do {
    fd = ::open("/dev/null", O_RDWR);
  } while (fd >= 0 && fd <= STDERR_FILENO);
  if (fd >= 0) ::close(fd);
}

std::optional<std::uint64_t> free_disk_bytes(const std::filesystem::path& folder) {
  struct statvfs disk {};
  // Some file systems do not count their blocks or their files, and give a total of zero.
  if (::statvfs(folder.c_str(), &disk) != 0 || (disk.f_flag & ST_RDONLY) != 0 || disk.f_blocks == 0)
    return std::nullopt;
  if (disk.f_files > 0 && disk.f_favail < least_free_files) return 0;
  return std::uint64_t{disk.f_bavail} * disk.f_frsize;
}

bool reader_has_gone() { return errno == EPIPE; }

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = note_interrupt;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) ::sigaction(number, &action, nullptr);
  // Under nohup the hang-up stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) ::sigaction(SIGHUP, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool interrupted() { return interrupt_seen; }

void interrupt() { interrupt_seen = true; }

void prefer_large_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t large_page = 2 << 20;
  if (std::align(large_page, 2 * large_page, start, bytes) != nullptr)
    ::madvise(start, bytes - bytes % large_page, MADV_HUGEPAGE);
#endif
}

// Loading a shared library with dlopen().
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
