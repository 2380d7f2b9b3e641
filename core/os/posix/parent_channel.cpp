// The worker's end of the channel, on POSIX.
#include <fcntl.h>

#include <array>

#include "core/os/channel.hpp"
#include "core/os/posix/descriptor.hpp"
#include "core/os/process.hpp"
#include "core/os/system.hpp"
#include "core/text.hpp"

namespace fftcheck::os {
namespace {

Descriptor inherited_descriptor(const char* variable) {
  const auto number = parse_integer(get_variable(variable).value_or(""));
  // Compilers that a driver starts must not hold the channel open after the worker has died.
  if (!number || ::fcntl(static_cast<int>(*number), F_SETFD, FD_CLOEXEC) != 0) {
    throw_not_a_child();
  }
  return Descriptor(static_cast<int>(*number));
}

}  // namespace

struct ParentChannel::State {
  Descriptor requests = inherited_descriptor("FFTCHECK_REQUESTS");
  Descriptor replies = inherited_descriptor("FFTCHECK_REPLIES");
  Mapping window{inherited_descriptor("FFTCHECK_WINDOW").get()};
  std::string unread;
};

ParentChannel::ParentChannel() : state_(std::make_unique<State>()) {}
ParentChannel::~ParentChannel() = default;

bool ParentChannel::receive(std::string& line) {
  std::string& unread = state_->unread;
  while (!take_line(unread, line)) {
    std::array<char, 4096> chunk;
    const auto count = ::read(state_->requests.get(), chunk.data(), chunk.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) unread.append(chunk.data(), static_cast<std::size_t>(count));
  }
  return true;
}

void ParentChannel::send(std::string_view line) {
  if (!write_all(state_->replies.get(), std::string(line) + '\n')) {
    throw InternalError("cannot answer fftcheck: " + last_error().message());
  }
}

std::span<std::byte> ParentChannel::window() { return state_->window.bytes(); }

}  // namespace fftcheck::os
