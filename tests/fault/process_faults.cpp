// Faults that end, stall or refuse a call, and touch no values.
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <list>
#include <stdexcept>
#include <thread>

#include "core/os/system.hpp"
#include "tests/fault/fault.hpp"

namespace fftcheck::fault {
namespace {

void sleep_for(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

void say_last_words() {
  std::fputs(os::get_variable("FFTCHECK_FAULT_LOG").value_or("injected fault").c_str(), stdout);
}

// By the signal with the number `signal`, or else by a bad access.
void crash(const Fault& fault) {
  say_last_words();
  if (fault.keys.contains("signal")) std::raise(static_cast<int>(fault.number("signal", 0)));
  std::signal(SIGSEGV, SIG_DFL);
  // A real fault: on Windows, raise() would only exit with status 3.
  volatile std::uintptr_t unmapped = 16;
  *reinterpret_cast<volatile char*>(unmapped) = 0;
}

// With `shell`, after running that command, which may leave children behind.
void hang(const Fault& fault) {
  std::signal(SIGTERM, SIG_IGN);
  std::signal(SIGINT, SIG_IGN);
  if (fault.keys.contains("shell") && std::system(fault.text("shell").c_str()) != 0) std::abort();
  sleep_for(1e6);
}

// A device with room for one case: a second at the same time finds `folder` taken.
void occupy(const Fault& fault) {
  if (!std::filesystem::create_directory(fault.text("folder")))
    throw OutOfMemory("the device is crowded");
  sleep_for(0.3);
  std::filesystem::remove(fault.text("folder"));
}

// Keeps `bytes` more each time, up to `times` times.
void hoard(const Fault& fault) {
  static std::list<std::string> kept;
  if (static_cast<double>(kept.size()) < fault.number("times", 1e9))
    kept.emplace_back(static_cast<std::size_t>(fault.number("bytes", 1000)), 'x');
}

// As a library does that prints a kernel's constants with the C library.
void print_constant(const Fault& /*fault*/) {
  const std::string constant = std::to_string(0.5);
  if (constant != "0.500000") throw LibraryError("the compiler refused the constant " + constant);
}

// Text that would pass for a reply, and more of it than a pipe holds.
void chatter(const Fault& /*fault*/) {
  for (int line = 0; line < 20'000; ++line) std::puts(R"({"status":"error","message":"printed"})");
}

}  // namespace

const std::map<std::string, ProcessFault>& process_faults() {
  static const std::map<std::string, ProcessFault> faults = {
      {"crash", crash},
      {"hang", hang},
      {"chatter", chatter},
      {"occupy", occupy},
      {"hoard", hoard},
      {"print-constant", print_constant},
      {"exit", [](const Fault&) { std::_Exit(0); }},
      {"slow", [](const Fault& fault) { sleep_for(fault.number("seconds", 0.1)); }},
      {"error",
       [](const Fault& fault) {
         say_last_words();
         throw LibraryError(fault.text("call", "injectedCall") + " returned INJECTED_ERROR (" +
                            fault.text("status", "7") + ")");
       }},
      {"own", [](const Fault&) { throw std::logic_error("a mistake in the worker"); }},
      {"lost", [](const Fault&) { throw DeviceLost("injectedCall returned DEVICE_LOST"); }},
      {"oom", [](const Fault&) { throw OutOfMemory("injectedCall returned OUT_OF_MEMORY"); }},
      {"decline", [](const Fault&) { throw Unsupported("declined by an injected fault"); }},
      {"missing", [](const Fault&) { throw Unavailable("the injected device is missing"); }},
  };
  return faults;
}

}  // namespace fftcheck::fault
