// The child of process_test.cpp: it does what each line on its channel says.
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "core/os/files.hpp"
#include "core/os/process.hpp"
#include "core/os/system.hpp"
#include "core/text.hpp"

namespace {

using namespace fftcheck;

std::string try_lock(const std::string& folder) {
  try {
    const os::FolderLock lock(folder);
    return "locked";
  } catch (const std::exception& error) {
    return error.what();
  }
}

std::string obey(std::string_view order, const std::string& rest, std::span<std::byte> window) {
  if (order == "variable") return os::get_variable(rest).value_or("unset");
  if (order == "lock") return try_lock(rest);
  if (order == "copy") window.back() = window.front();
  if (order == "exit") std::_Exit(7);
  if (order == "abort") std::abort();
  if (order == "sleep") std::this_thread::sleep_for(std::chrono::hours(1));
  if (order == "print") {
    std::puts(rest.c_str());
    std::fflush(stdout);
  }
  return rest;
}

}  // namespace

int main(int argc, char** argv) try {
  os::ParentChannel channel;
  channel.send(join(std::span(argv + 1, argv + argc), "|"));
  for (std::string line; channel.receive(line);) {
    const auto order = split(line, ' ').front();
    channel.send(obey(order, std::string(trim(line.substr(order.size()))), channel.window()));
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
