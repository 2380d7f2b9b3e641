#include "core/os/foreground.hpp"

#include <sys/file.h>
#include <sys/prctl.h>

#include <atomic>
#include <future>
#include <thread>

#include "core/os/files.hpp"
#include "core/os/posix/spawning.hpp"

namespace fftcheck::os {
namespace {

// All that someone may send on purpose, apart from those that stop and continue a job.
std::vector<int> signals_to_pass_on() {
  std::vector<int> numbers = {SIGHUP,  SIGINT,   SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2,
                              SIGALRM, SIGWINCH, SIGURG,  SIGPWR,  SIGXCPU, SIGABRT};
  for (int number = SIGRTMIN; number <= SIGRTMAX; ++number) numbers.push_back(number);
  return numbers;
}

std::atomic<int> arrivals{-1};
std::atomic<pid_t> program_id{0};

void note_arrival(int number, siginfo_t* origin, void* /*context*/) {
  // Some programs tell their parent by a signal that they are ready.
  if (origin->si_pid != 0 && origin->si_pid == program_id) return;
  // These two may also be about ourselves.
  if ((number == SIGXCPU || number == SIGABRT) &&
      (origin->si_pid == 0 || origin->si_pid == ::getpid()))
    return;
  const int saved = errno;
  const auto byte = static_cast<char>(number);
  write_all(arrivals, {&byte, 1});
  errno = saved;
}

// 0 once the pipe has closed.
char read_byte(const Descriptor& pipe) {
  char byte = 0;
  while (::read(pipe.get(), &byte, 1) < 0 && errno == EINTR) {
  }
  return byte;
}

int reap(pid_t pid) {
  int raw = 0;
  while (::waitpid(pid, &raw, 0) < 0 && errno == EINTR) {
  }
  return raw;
}

}  // namespace

// A signal does not say whether it was sent to us or to our whole group, as Ctrl-C is. If we passed
// that one on, the program would get it twice. So this idle member of the group is asked whether
// the signal has reached it too.
class SignalWitness {
 public:
  SignalWitness() {
    sigset_t all, before;
    sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_ = ::fork();
    if (pid_ == 0) testify();
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
    require(pid_ > 0, "start a process");
    answers_.write.close();
  }
  SignalWitness(const SignalWitness&) = delete;
  SignalWitness& operator=(const SignalWitness&) = delete;
  ~SignalWitness() {
    questions_.write.close();
    reap(pid_);
  }

  bool also_got(char number) const {
    return write_all(questions_.write.get(), {&number, 1}) && read_byte(answers_.read) == 'y';
  }

 private:
  [[noreturn]] void testify() {
    // `pkill fftcheck` must not look like a signal to the group.
    ::prctl(PR_SET_NAME, "witness");
    questions_.write.close();
    while (const char number = read_byte(questions_.read)) {
      sigset_t wanted;
      sigemptyset(&wanted);
      sigaddset(&wanted, number);
      const timespec patience = {0, 50'000'000};
      write_all(answers_.write.get(), ::sigtimedwait(&wanted, nullptr, &patience) > 0 ? "y" : "n");
    }
    ::_exit(0);
  }

  Pipe questions_, answers_;
  pid_t pid_ = 0;
};

// Takes the signals while it lives.
class SignalHandlers {
 public:
  explicit SignalHandlers(const Descriptor& pipe) {
    arrivals = pipe.get();
    struct sigaction action {};
    // If it were ignored, the program's status would be lost.
    ::sigaction(SIGCHLD, &action, &before_[SIGCHLD]);
    action.sa_sigaction = note_arrival;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    for (const int number : signals_to_pass_on()) ::sigaction(number, &action, &before_[number]);
  }
  SignalHandlers(const SignalHandlers&) = delete;
  SignalHandlers& operator=(const SignalHandlers&) = delete;
  ~SignalHandlers() { restore(); }

  void restore() const {
    for (const auto& [number, action] : before_) ::sigaction(number, &action, nullptr);
  }

 private:
  std::map<int, struct sigaction> before_;
};

namespace {

pid_t start_in_foreground(std::vector<std::string> command, const EnvironmentChanges& changes,
                          const SignalHandlers& handlers) {
  auto environment = child_environment(changes);
  const auto words = pointers_to(command), entries = pointers_to(environment);
  Pipe trouble;
  const pid_t pid = ::fork();
  require(pid >= 0, "start a process");
  if (pid == 0) {
    handlers.restore();
    ::execvpe(words[0], words.data(), entries.data());
    const auto error = static_cast<char>(errno);
    write_all(trouble.write.get(), {&error, 1});
    ::_exit(127);
  }
  program_id = pid;
  trouble.write.close();
  if (const auto error = static_cast<unsigned char>(read_byte(trouble.read))) {
    reap(pid);
    throw UsageError(fmt::format("cannot run {}: {}; give the program and its arguments after --",
                                 in_quotes(command[0]), std::generic_category().message(error)));
  }
  return pid;
}

}  // namespace

struct Foreground::State {
  SignalWitness witness;
  Pipe signals;
  SignalHandlers handlers{signals.write};
  pid_t pid = 0;
  std::thread courier;
  std::shared_future<ExitStatus> end;
};

Foreground::Foreground(const std::vector<std::string>& command,
                       const EnvironmentChanges& environment)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.pid = start_in_foreground(command, environment, state.handlers);
  state.courier = std::thread([&state] {
    while (const char number = read_byte(state.signals.read)) {
      if (!state.witness.also_got(number) || ::getpgid(state.pid) != ::getpgrp())
        ::kill(state.pid, number);
    }
  });
  state.end = std::async(std::launch::async, [&state] {
    // It is reaped only after the courier has gone, since its number may then be given to another.
    siginfo_t ignored{};
    while (::waitid(P_PID, state.pid, &ignored, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
    }
    write_all(state.signals.write.get(), {"\0", 1});
    state.courier.join();
    return status_of(reap(state.pid));
  });
}

Foreground::~Foreground() { state_->end.wait(); }

std::optional<ExitStatus> Foreground::wait(double seconds) {
  if (state_->end.wait_for(std::chrono::duration<double>(seconds)) != std::future_status::ready)
    return std::nullopt;
  return state_->end.get();
}

struct SharedFile::State {
  Descriptor file;
  void* start = MAP_FAILED;
  std::size_t bytes = 0;
};

SharedFile::SharedFile(const std::filesystem::path& file, std::size_t bytes)
    : state_(std::make_unique<State>()) {
  state_->file = Descriptor(::open(file.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!state_->file) throw_cannot_create(file, last_error());
  // Past the limit on the size of a file, that gives an error in place of a signal.
  const auto before = std::signal(SIGXFSZ, SIG_IGN);
  const int error = ::posix_fallocate(state_->file.get(), 0, static_cast<off_t>(bytes));
  std::signal(SIGXFSZ, before);
  if (error != 0) throw_cannot_write(file, {error, std::generic_category()});
  state_->bytes = bytes;
  state_->start = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, state_->file.get(), 0);
  require(state_->start != MAP_FAILED, "map shared memory");
}

SharedFile::~SharedFile() { ::munmap(state_->start, state_->bytes); }

void* SharedFile::data() const { return state_->start; }

bool SharedFile::is_in_use() const {
  return ::flock(state_->file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

int process_id() { return ::getpid(); }

}  // namespace fftcheck::os
