// The facts of system.hpp that POSIX does not give, on Linux.
#include <fmt/core.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "core/os/system.hpp"
#include "core/text.hpp"

namespace fftcheck::os {
namespace {

// What follows `prefix` on the first line of `file` that starts with it.
std::string field_of(const std::filesystem::path& file, std::string_view prefix = "") {
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) {
    if (!line.starts_with(prefix)) continue;
    const auto start = line.find_first_not_of(" \t:=\"", prefix.size());
    if (start == std::string::npos) break;
    return line.substr(start, line.find_last_not_of(" \"") + 1 - start);
  }
  return "";
}

std::optional<std::int64_t> number_of(const std::filesystem::path& file,
                                      std::string_view prefix = "") {
  return parse_integer(split(field_of(file, prefix), ' ').front());
}

// This process's control group and those above it, any of which may set a limit.
std::vector<std::filesystem::path> control_groups() {
  std::vector<std::filesystem::path> groups = {"/sys/fs/cgroup"};
  for (const auto& part :
       std::filesystem::path(field_of("/proc/self/cgroup", "0::")).relative_path()) {
    groups.push_back(groups.back() / part);
  }
  return groups;
}

utsname kernel_names() {
  utsname names{};
  ::uname(&names);
  return names;
}

}  // namespace

std::filesystem::path executable_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::string boot_id() { return field_of("/proc/sys/kernel/random/boot_id"); }

std::string system_name() {
  const auto names = kernel_names();
  return std::string(trim(fmt::format("{} ({} {} {})", field_of("/etc/os-release", "PRETTY_NAME"),
                                      names.sysname, names.release, names.machine)));
}

std::string cpu_name() {
  const auto name = field_of("/proc/cpuinfo", "model name");
  return name.empty() ? kernel_names().machine : name;
}

int usable_cores() {
  auto cores = static_cast<std::int64_t>(std::thread::hardware_concurrency());
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
  for (const auto& group : control_groups()) {
    const auto limit = field_of(group / "cpu.max");
    const auto quota = parse_integer(split(limit, ' ').front());
    const auto period = parse_integer(split(limit, ' ').back());
    if (quota && period > 0) cores = std::min(cores, (*quota + *period - 1) / *period);
  }
  return static_cast<int>(std::max<std::int64_t>(1, cores));
}

std::uint64_t available_memory_bytes() {
  const auto kib = number_of("/proc/meminfo", "MemAvailable");
  std::int64_t bytes = kib ? *kib * 1024 : ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
  for (const auto& group : control_groups()) {
    if (const auto limit = number_of(group / "memory.max")) {
      bytes = std::min(bytes, *limit - number_of(group / "memory.stat", "anon ").value_or(0));
    }
  }
  bytes = std::min(bytes, number_of("/sys/fs/cgroup/memory/memory.limit_in_bytes").value_or(bytes));
  rlimit address_space{};
  ::getrlimit(RLIMIT_AS, &address_space);
  return std::min<std::uint64_t>(std::max<std::int64_t>(0, bytes), address_space.rlim_cur);
}

}  // namespace fftcheck::os
