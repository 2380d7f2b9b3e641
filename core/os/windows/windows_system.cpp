// The part of system.hpp that needs the Windows API.
#include <fcntl.h>
#include <fmt/core.h>
#include <io.h>

#include <array>
#include <atomic>
#include <bit>
#include <thread>

#include "core/os/interrupt.hpp"
#include "core/os/system.hpp"
#include "core/os/windows/handle.hpp"
#include "core/text.hpp"

namespace fftcheck::os {
namespace {

std::atomic<bool> interrupt_seen{false};

BOOL WINAPI note_interrupt(DWORD event) {
  const bool again = interrupt_seen.exchange(true);
  if (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) return !again;
  // The console is closing, and the process ends when this returns: let the reports be written.
  ::Sleep(30'000);
  return TRUE;
}

// Output has the same bytes as on other platforms: UTF-8, and no CR before a newline.
const struct StandardStreams {
  UINT code_page = ::GetConsoleOutputCP();

  StandardStreams() {
    for (std::FILE* stream : {stdout, stderr}) ::_setmode(::_fileno(stream), _O_BINARY);
    ::SetConsoleOutputCP(CP_UTF8);
  }
  ~StandardStreams() { ::SetConsoleOutputCP(code_page); }
} standard_streams;

// Null if there is none.
template <class Function>
Function* system_call(const char* name) {
  const auto address = ::GetProcAddress(::GetModuleHandleW(L"ntdll.dll"), name);
  return reinterpret_cast<Function*>(reinterpret_cast<void*>(address));
}

std::string machine_setting(const wchar_t* key, const wchar_t* name) {
  std::array<wchar_t, 256> text{};
  DWORD bytes = sizeof text;
  const auto error =
      ::RegGetValueW(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ, nullptr, text.data(), &bytes);
  return error == ERROR_SUCCESS ? std::string(trim(narrow(text.data()))) : "";
}

}  // namespace

std::filesystem::path executable_path() { return module_file(nullptr); }

std::string boot_id() {
  constexpr int time_of_day_information = 3;
  struct {
    std::int64_t boot_time, now, zone_bias, zone, boot_time_bias, sleep_time_bias;
  } times{};
  auto* query = system_call<LONG WINAPI(int, void*, ULONG, ULONG*)>("NtQuerySystemInformation");
  if (query == nullptr || query(time_of_day_information, &times, sizeof times, nullptr) < 0) {
    return "";
  }
  // Setting the clock moves the boot time, and its bias by as much.
  return std::to_string(times.boot_time - times.boot_time_bias);
}

std::string system_name() {
  // GetVersionEx() would give the newest version that the manifest names.
  OSVERSIONINFOW version{sizeof version};
  if (auto* get = system_call<LONG WINAPI(OSVERSIONINFOW*)>("RtlGetVersion")) get(&version);
  auto* wine = system_call<const char*()>("wine_get_version");
  return fmt::format("Windows {}.{}.{} ({}{})", version.dwMajorVersion, version.dwMinorVersion,
                     version.dwBuildNumber, get_variable("PROCESSOR_ARCHITECTURE").value_or("?"),
                     wine != nullptr ? fmt::format(", Wine {}", wine()) : "");
}

std::string cpu_name() {
  return machine_setting(LR"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)",
                         L"ProcessorNameString");
}

int usable_cores() {
  DWORD_PTR allowed = 0, all = 0;
  if (::GetProcessAffinityMask(::GetCurrentProcess(), &allowed, &all) && allowed != all) {
    return std::max(1, std::popcount(allowed));
  }
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

std::uint64_t available_memory_bytes() {
  MEMORYSTATUSEX memory{sizeof memory};
  require(::GlobalMemoryStatusEx(&memory), "learn how much memory is free");
  std::uint64_t bytes = std::min(memory.ullAvailPhys, memory.ullAvailPageFile);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
  if (::QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof job,
                                  nullptr)) {
    for (const std::uint64_t limit : {job.JobMemoryLimit, job.ProcessMemoryLimit}) {
      if (limit != 0) bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

std::optional<std::uint64_t> stack_limit_bytes() {
  return module_header(::GetModuleHandleW(nullptr)).SizeOfStackReserve;
}

std::optional<std::uint64_t> hard_stack_limit_bytes() { return stack_limit_bytes(); }

PersonalNames personal_names() {
  return {get_variable("USERNAME").value_or(""), get_variable("COMPUTERNAME").value_or(""),
          get_variable("USERPROFILE").value_or("")};
}

std::optional<int> terminal_columns(std::FILE* stream) {
  const auto console = reinterpret_cast<HANDLE>(::_get_osfhandle(::_fileno(stream)));
  DWORD mode = 0;
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  // A console that would show escape sequences as text is treated like a file.
  if (!::GetConsoleMode(console, &mode) ||
      !::SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) ||
      !::GetConsoleScreenBufferInfo(console, &screen)) {
    return std::nullopt;
  }
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

// The C runtime keeps the three numbers reserved even when they have no handle.
void occupy_closed_streams() {}

std::optional<std::uint64_t> free_disk_bytes(const std::filesystem::path& folder) {
  std::error_code error;
  const auto space = std::filesystem::space(folder, error);
  return error ? std::nullopt : std::optional<std::uint64_t>(space.available);
}

// The C run time turns most of these into EINVAL.
bool reader_has_gone() {
  const DWORD error = ::GetLastError();
  return error == ERROR_NO_DATA || error == ERROR_BROKEN_PIPE || error == ERROR_PIPE_NOT_CONNECTED;
}

void catch_interrupts() { ::SetConsoleCtrlHandler(note_interrupt, TRUE); }

bool interrupted() { return interrupt_seen; }

void interrupt() { interrupt_seen = true; }

// Large pages need a privilege here, which an ordinary user lacks.
void prefer_large_pages(void* /*start*/, std::size_t /*bytes*/) {}

}  // namespace fftcheck::os
