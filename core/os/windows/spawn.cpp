#include "core/os/windows/spawn.hpp"

#include <cwchar>

#include "core/os/system.hpp"

namespace fftcheck::os {
namespace {

// PROC_THREAD_ATTRIBUTE_JOB_LIST, which MinGW's headers lack. With it there is no moment at which
// the child exists outside its job.
constexpr DWORD_PTR job_list_attribute = 0x2000d;

// As the C runtime splits a command line: backslashes are special only before a quote.
std::string quoted_argument(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\n\v\"") == std::string::npos) return word;
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') quoted.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(backslashes, '\\') + '"';
}

std::wstring command_line(const std::vector<std::string>& command) {
  // cmd.exe has rules of its own: after /s it removes the outer quotes and nothing else.
  const bool shell = command == shell_command(command.back());
  std::string line;
  for (const auto& word : command) {
    if (!line.empty()) line += ' ';
    line += shell && &word == &command.back() ? '"' + word + '"' : quoted_argument(word);
  }
  return widen(line);
}

struct IgnoringCase {
  bool operator()(const std::wstring& a, const std::wstring& b) const {
    return ::CompareStringOrdinal(a.c_str(), -1, b.c_str(), -1, TRUE) == CSTR_LESS_THAN;
  }
};

std::wstring environment_block(const EnvironmentChanges& changes) {
  std::map<std::wstring, std::wstring, IgnoringCase> variables;
  const std::unique_ptr<wchar_t, decltype(&::FreeEnvironmentStringsW)> own(
      ::GetEnvironmentStringsW(), &::FreeEnvironmentStringsW);
  require(own != nullptr, "read the environment");
  for (const wchar_t* entry = own.get(); *entry != 0; entry += std::wcslen(entry) + 1) {
    // The current folder of each drive has a name that starts with '='.
    const wchar_t* equals = std::wcschr(entry + 1, L'=');
    if (equals != nullptr) variables[std::wstring(entry, equals)] = equals + 1;
  }
  for (const auto& [name, value] : changes) {
    variables.erase(widen(name));
    if (value) variables[widen(name)] = widen(*value);
  }
  std::wstring block;
  for (const auto& [name, value] : variables) block += name + L'=' + value + L'\0';
  return block;
}

Handle make_job() {
  Handle job(::CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  require(job && ::SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits,
                                           sizeof limits),
          "make a job object");
  return job;
}

class Attributes {
 public:
  explicit Attributes(DWORD count) {
    SIZE_T bytes = 0;
    ::InitializeProcThreadAttributeList(nullptr, count, 0, &bytes);
    storage_.resize(bytes);
    require(::InitializeProcThreadAttributeList(get(), count, 0, &bytes), "describe a process");
  }
  Attributes(const Attributes&) = delete;
  Attributes& operator=(const Attributes&) = delete;
  ~Attributes() { ::DeleteProcThreadAttributeList(get()); }

  LPPROC_THREAD_ATTRIBUTE_LIST get() {
    return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage_.data());
  }

  // `handles` must outlive this object.
  void set(DWORD_PTR attribute, std::span<HANDLE> handles) {
    require(::UpdateProcThreadAttribute(get(), 0, attribute, handles.data(), handles.size_bytes(),
                                        nullptr, nullptr),
            "describe a process");
  }

 private:
  std::vector<std::byte> storage_;
};

}  // namespace

std::vector<std::string> shell_command(std::string_view line) {
  return {get_variable("COMSPEC").value_or("cmd.exe"), "/d", "/s", "/c", std::string(line)};
}

Spawned spawn_in_job(const std::vector<std::string>& command, const EnvironmentChanges& environment,
                     const Handle& output, std::vector<HANDLE> inherited) {
  // Children inherit this. A dialog about a crash or a missing DLL would look like a hang.
  ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  SECURITY_ATTRIBUTES inherit{sizeof inherit, nullptr, TRUE};
  const Handle no_input(::CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                      &inherit, OPEN_EXISTING, 0, nullptr));
  require(static_cast<bool>(no_input), "open NUL");
  inherited.insert(inherited.end(), {no_input.get(), output.get()});

  Spawned spawned{make_job()};
  HANDLE job = spawned.job.get();
  Attributes attributes(2);
  attributes.set(PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited);
  attributes.set(job_list_attribute, {&job, 1});
  STARTUPINFOEXW startup{};
  startup.StartupInfo.cb = sizeof startup;
  startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  startup.StartupInfo.hStdInput = no_input.get();
  startup.StartupInfo.hStdOutput = startup.StartupInfo.hStdError = output.get();
  startup.lpAttributeList = attributes.get();

  // With a hidden console of its own, Ctrl-C reaches only us and does not look like a crash.
  constexpr DWORD flags =
      EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT | CREATE_NO_WINDOW;
  auto line = command_line(command);
  auto block = environment_block(environment);
  PROCESS_INFORMATION started{};
  if (::CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, flags, block.data(), nullptr,
                       &startup.StartupInfo, &started)) {
    spawned.process = Handle(started.hProcess);
    ::CloseHandle(started.hThread);
  } else {
    spawned.error = last_error();
  }
  return spawned;
}

}  // namespace fftcheck::os
