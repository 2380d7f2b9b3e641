// The facts of system.hpp that POSIX does not give, on macOS.
#include <fmt/core.h>
#include <mach-o/dyld.h>
#include <mach/mach.h>
#include <sys/sysctl.h>

#include <algorithm>
#include <array>
#include <thread>

#include "core/errors.hpp"
#include "core/os/system.hpp"

namespace fftcheck::os {
namespace {

std::string kernel_text(const char* name) {
  std::array<char, 256> text{};
  std::size_t size = text.size() - 1;
  return ::sysctlbyname(name, text.data(), &size, nullptr, 0) == 0 ? text.data() : "";
}

}  // namespace

std::filesystem::path executable_path() {
  std::uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::vector<char> path(size);
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.data());
}

std::string boot_id() { return kernel_text("kern.bootsessionuuid"); }

std::string system_name() {
  return fmt::format("macOS {} (Darwin {} {})", kernel_text("kern.osproductversion"),
                     kernel_text("kern.osrelease"), kernel_text("hw.machine"));
}

std::string cpu_name() { return kernel_text("machdep.cpu.brand_string"); }

int usable_cores() { return std::max(1, static_cast<int>(std::thread::hardware_concurrency())); }

std::uint64_t available_memory_bytes() {
  static const host_t host = ::mach_host_self();
  vm_statistics64_data_t pages{};
  mach_msg_type_number_t count = HOST_VM_INFO64_COUNT;
  if (::host_statistics64(host, HOST_VM_INFO64, reinterpret_cast<host_info64_t>(&pages), &count) !=
      KERN_SUCCESS) {
    throw InternalError("cannot learn how much memory is free");
  }
  return (std::uint64_t{pages.free_count} + pages.inactive_count) * vm_kernel_page_size;
}

}  // namespace fftcheck::os
