// The order of the checks, and those of the worker's greeting.
#include "harness/conformance/conformance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "harness/workers/machine_trouble.hpp"

namespace fftcheck {
namespace {

struct Disturbed : std::exception {};

std::string advice_on(const WorkerFailure& failure) {
  const std::string what =
      failure.cause == WorkerFailure::Cause::refused
          ? fmt::format("it answered '{}': {}", name_of(failure.status), failure.what())
          : failure.what();
  const std::string hint = failure.cause == WorkerFailure::Cause::hung
                               ? "; write each reply to FFTCHECK_REPLIES as one line, and flush it"
                               : "";
  const std::string last_words(split(failure.log, '\n').back());
  return what + hint + (last_words.empty() ? "" : "; it last printed " + in_quotes(last_words));
}

std::string key_problems(const TargetKey& key) {
  std::vector<std::string> problems;
  for (const auto& [name, value] : {std::pair{"backend", key.backend},
                                    {"model", key.model},
                                    {"driver_family", key.driver_family}}) {
    if (!value.empty() && value == slug(value)) continue;
    problems.push_back(fmt::format(
        "'{}' is {}, but baselines match on it, so it must be lower-case words joined by dashes",
        name, in_quotes(value)));
  }
  for (const auto& [name, value] :
       {std::pair{"device", key.device}, {"driver", key.driver}, {"toolkit", key.toolkit}}) {
    if (trim(value).empty())
      problems.push_back(fmt::format("'{}' is empty; write \"none\" if there is none", name));
  }
  if (key.library.find_first_of("0123456789") == std::string::npos) {
    problems.push_back(fmt::format("'library' is {}, and must hold the version that is loaded",
                                   in_quotes(key.library)));
  }
  return join(problems, "; ");
}

int choose_device(const ConformanceSubject& subject, const std::vector<DeviceInfo>& devices) {
  if (!subject.device) {
    const auto gpu = std::find_if(devices.begin(), devices.end(), [](auto& d) { return d.gpu; });
    return gpu == devices.end() ? 0 : static_cast<int>(gpu - devices.begin());
  }
  if (*subject.device < 0 || *subject.device >= static_cast<std::int64_t>(devices.size())) {
    throw UsageError(fmt::format("--device must be from 0 to {}; see 'fftcheck devices --worker'",
                                 devices.size() - 1));
  }
  return static_cast<int>(*subject.device);
}

std::vector<DeviceInfo> greet(const ConformanceSubject& subject) {
  try {
    return WorkerClient(subject.spec, subject.timeout).devices();
  } catch (const WorkerFailure& failure) {
    if (failure.status != ReplyStatus::unavailable) throw;
    throw InconclusiveError(fmt::format("the worker cannot be checked here: {}", failure.what()));
  }
}

void check_all(const ConformanceSubject& subject) {
  std::vector<DeviceInfo> devices;
  const bool greeted = subject.check("hello", [&] {
    devices = greet(subject);
    return devices.empty() ? "it lists no device; answer 'unavailable' and say what to install"
                           : "";
  });
  if (!greeted) return;
  const int device = choose_device(subject, devices);
  subject.check("identity", [&] { return key_problems(devices[device].key); });
  check_messages(subject, devices, device);
  check_transforms(subject, device);
}

}  // namespace

void ConformanceSubject::rule_out_signal(const std::optional<os::ExitStatus>& exit) const {
  if (first_try && exit && is_outside_signal(exit->signal)) throw Disturbed();
}

bool ConformanceSubject::check(const std::string& name,
                               const std::function<std::string()>& body) const {
  std::string problem;
  try {
    problem = body();
  } catch (const WorkerFailure& failure) {
    rule_out_signal(failure.exit);
    problem = advice_on(failure);
  }
  using State = ConformanceCheck::State;
  report({name, problem.empty() ? State::ok : State::failed, problem});
  return problem.empty();
}

void check_conformance(const ConformanceSubject& subject) {
  std::set<std::string> reported;
  ConformanceSubject attempt = subject;
  attempt.report = [&](const ConformanceCheck& check) {
    const bool first = reported.insert(check.name).second;
    if (first || check.state == ConformanceCheck::State::failed) subject.report(check);
  };
  try {
    check_all(attempt);
  } catch (const Disturbed&) {
    attempt.first_try = false;
    check_all(attempt);
  }
}

}  // namespace fftcheck
