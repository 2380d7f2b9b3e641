// The parent's end of a child process. ProcessSpec::stack_bytes has no effect here: a program's
// stack is fixed when it is linked.
#include "core/os/process.hpp"

#include <fmt/core.h>

#include "core/os/channel.hpp"
#include "core/os/windows/exit_codes.hpp"
#include "core/os/windows/handle.hpp"
#include "core/os/windows/pipe.hpp"
#include "core/os/windows/spawn.hpp"

namespace fftcheck::os {
namespace {

constexpr double seconds_to_die = 10;

Handle make_window() {
  SECURITY_ATTRIBUTES inherit{sizeof inherit, nullptr, TRUE};
  Handle section(::CreateFileMappingW(INVALID_HANDLE_VALUE, &inherit, PAGE_READWRITE, 0,
                                      static_cast<DWORD>(window_bytes), nullptr));
  require(static_cast<bool>(section), "create shared memory");
  return section;
}

ExitStatus status_of(std::uint32_t code) {
  if (crash_names.contains(code)) return {0, crash_names.at(code)};
  if (code >> 28 == 0xc) return {0, fmt::format("exception {:#010x}", code)};
  return {static_cast<int>(code), ""};
}

}  // namespace

struct Process::State {
  Pipe requests{Pipe::Direction::to_child};
  Pipe replies{Pipe::Direction::from_child};
  Pipe output{Pipe::Direction::from_child};
  std::optional<View> window;
  Spawned child;
  std::string program, unread;
  KeptOutput printed;
  std::optional<ExitStatus> status;
  bool abandoned = false;

  bool drain_output() {
    std::string text;
    const bool more = output.read(text);
    // The C runtime writes CR LF for each newline.
    std::erase(text, '\r');
    printed.append(text);
    return more;
  }

  void note_cannot_run(std::string_view why) {
    printed.append(fmt::format("cannot run {}: {}\n", program, why));
    status = ExitStatus{127, ""};
  }

  void kill() { ::TerminateJobObject(child.job.get(), killed_code); }

  void note_exit() {
    DWORD code = 0;
    ::GetExitCodeProcess(child.process.get(), &code);
    status = status_of(code);
    if (loader_failures.contains(code)) note_cannot_run(loader_failures.at(code));
    // What it started may hold the channel open.
    kill();
  }

  // Waits a moment for `pipe` or the child's end, keeping its printing from blocking it meanwhile.
  void wait_briefly(const Pipe* pipe) {
    const bool printing = drain_output();
    std::vector<HANDLE> watched;
    if (!status) watched.push_back(child.process.get());
    if (pipe != nullptr) watched.push_back(pipe->event());
    if (output.is_open()) watched.push_back(output.event());
    const DWORD woken = ::WaitForMultipleObjects(static_cast<DWORD>(watched.size()), watched.data(),
                                                 FALSE, printing ? 0 : 50);
    if (!status && woken == WAIT_OBJECT_0) note_exit();
  }

  Channel finish_sending(Deadline deadline) {
    while (requests.busy()) {
      throw_if_interrupted();
      if (Clock::now() > deadline) return Channel::timeout;
      wait_briefly(&requests);
    }
    return requests.is_open() ? Channel::ok : Channel::closed;
  }
};

Process::Process(const ProcessSpec& spec) : state_(std::make_unique<State>()) {
  const Handle requests = state_->requests.take_child_end();
  const Handle replies = state_->replies.take_child_end();
  const Handle window = make_window();
  state_->window.emplace(window);
  state_->program = spec.command.at(0);
  state_->child = spawn_in_job(
      spec.command,
      with_channel(spec.environment, requests.number(), replies.number(), window.number()),
      state_->output.take_child_end(), {requests.get(), replies.get(), window.get()});
  if (!state_->child.process) state_->note_cannot_run(state_->child.error.message());
}

Process::~Process() {
  state_->kill();
  if (!state_->abandoned) wait(after_seconds(seconds_to_die));
}

Process::Channel Process::send(std::string_view line, Deadline deadline) {
  if (const auto earlier = state_->finish_sending(deadline); earlier != Channel::ok) return earlier;
  state_->requests.begin_write(std::string(line) + '\n');
  return state_->finish_sending(deadline);
}

Process::Channel Process::receive(std::string& line, Deadline deadline) {
  State& s = *state_;
  return await_line(s.unread, line, deadline, [&] {
    if (!s.replies.read(s.unread) && s.replies.is_open()) {
      s.wait_briefly(&s.replies);
      s.replies.read(s.unread);
    }
    return s.replies.is_open();
  });
}

std::span<std::byte> Process::window() { return state_->window->bytes(); }

std::optional<ExitStatus> Process::wait(Deadline deadline) {
  for (bool late = false; !state_->status && !late; late = Clock::now() > deadline) {
    state_->wait_briefly(nullptr);
  }
  return state_->status;
}

// There is no way to ask a console program to leave other than closing its channel.
std::optional<ExitStatus> Process::stop(double patience) {
  state_->requests.close();
  if (state_->abandoned || wait(after_seconds(patience))) return state_->status;
  state_->kill();
  state_->abandoned = !wait(after_seconds(seconds_to_die));
  return state_->status;
}

bool Process::is_stopped() const { return false; }

std::string Process::take_output() {
  // Bounded, since a child may print for ever.
  for (int reads = 0; reads < 16 && state_->drain_output();) ++reads;
  return state_->printed.take();
}

}  // namespace fftcheck::os
