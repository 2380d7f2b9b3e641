// fftcheck conform
#include <fmt/core.h>

#include "core/os/system.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "harness/cli/command.hpp"
#include "harness/cli/console.hpp"
#include "harness/conformance/conformance.hpp"
#include "harness/workers/targets.hpp"

namespace fftcheck {
namespace {

class ConformCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {{"--worker", "COMMAND", "The worker, as a shell command", &command_, true},
            {"--device", "INDEX", "By default its first GPU, or else its first device", &device_},
            {"--timeout", "SECONDS", "For each request (default 120)", &timeout_}};
  }

  ExitCode execute() override {
    if (trim(command_).empty()) throw UsageError("--worker is empty; give the worker's command");
    const double timeout =
        timeout_.empty() ? default_timeout : parse_duration(timeout_, "--timeout");
    os::catch_interrupts();
    check_conformance({{os::shell_command(command_)}, device_, timeout, [this](const auto& check) {
                         show(check);
                       }});
    print(fmt::format("{}: {} ok, {} failed, {} declined\n", failed_ > 0 ? "FAIL" : "PASS", ok_,
                      failed_, declined_));
    return failed_ > 0 ? ExitCode::failure : ExitCode::ok;
  }

 private:
  void show(const ConformanceCheck& check) {
    using State = ConformanceCheck::State;
    const bool ok = check.state == State::ok, failed = check.state == State::failed;
    ++(ok ? ok_ : failed ? failed_ : declined_);
    const char* word = ok ? "ok" : failed ? "FAILED" : "declined";
    print(fmt::format("{:<9}{}{}\n", word, check.name, ok ? "" : ": " + one_line(check.words)));
  }

  std::string command_, timeout_;
  std::optional<std::int64_t> device_;
  int ok_ = 0, failed_ = 0, declined_ = 0;
};

const bool conform_registered = register_command<ConformCommand>(
    140, "conform", "Check a worker of your own against the protocol, and say what is wrong");

}  // namespace
}  // namespace fftcheck
