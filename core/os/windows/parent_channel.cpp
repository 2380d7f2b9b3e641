// The child's end of the channel.
#include <array>
#include <csignal>

#include "core/os/channel.hpp"
#include "core/os/windows/exit_codes.hpp"
#include "core/os/windows/handle.hpp"
#include "core/text.hpp"

namespace fftcheck::os {
namespace {

Handle inherited_handle(const char* variable) {
  const auto number = parse_integer(get_variable(variable).value_or("")).value_or(0);
  const auto handle = reinterpret_cast<HANDLE>(static_cast<std::intptr_t>(number));
  // Compilers that a driver starts must not hold the channel open after the worker has died.
  if (number <= 0 || !::SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0)) throw_not_a_child();
  return Handle(handle);
}

}  // namespace

struct ParentChannel::State {
  Handle requests = inherited_handle("FFTCHECK_REQUESTS");
  Handle replies = inherited_handle("FFTCHECK_REPLIES");
  View window{inherited_handle("FFTCHECK_WINDOW")};
  std::string unread;
};

ParentChannel::ParentChannel() : state_(std::make_unique<State>()) {
  // Left alone, abort() looks like exit(3), and a failed assertion may open a dialog.
  ::_set_error_mode(_OUT_TO_STDERR);
  std::signal(SIGABRT, [](int) { ::TerminateProcess(::GetCurrentProcess(), aborted_code); });
}

ParentChannel::~ParentChannel() = default;

bool ParentChannel::receive(std::string& line) {
  while (!take_line(state_->unread, line)) {
    std::array<char, 4096> chunk;
    DWORD count = 0;
    if (!::ReadFile(state_->requests.get(), chunk.data(), sizeof chunk, &count, nullptr)) {
      return false;
    }
    state_->unread.append(chunk.data(), count);
  }
  return true;
}

void ParentChannel::send(std::string_view line) {
  require(write_all(state_->replies, std::string(line) + '\n'), "answer fftcheck");
}

std::span<std::byte> ParentChannel::window() { return state_->window.bytes(); }

}  // namespace fftcheck::os
