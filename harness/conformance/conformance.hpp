// Checks a worker against docs/protocol.md, and tells its author in words what is wrong.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "harness/workers/worker_client.hpp"

namespace fftcheck {

struct ConformanceCheck {
  enum class State { ok, failed, declined };

  std::string name;
  State state = State::ok;
  std::string words;  // what is wrong, or why it was declined
};

struct ConformanceSubject {
  os::ProcessSpec spec;
  std::optional<std::int64_t> device;  // by default the first GPU, or else the first device
  double timeout = 0;
  std::function<void(const ConformanceCheck&)> report;  // called as each check ends
  bool first_try = true;

  // On the first try, makes the checks start again if a signal from outside may have ended a
  // worker.
  void rule_out_signal(const std::optional<os::ExitStatus>& exit) const;

  // Reports a check whose `body` returns what is wrong, or nothing, or throws WorkerFailure.
  // Returns whether it held.
  bool check(const std::string& name, const std::function<std::string()>& body) const;
};

// Throws InconclusiveError if the worker says that its library or device is missing.
void check_conformance(const ConformanceSubject& subject);

// The two halves of that, after the worker has listed its `devices`.
void check_messages(const ConformanceSubject& subject, const std::vector<DeviceInfo>& devices,
                    int device);
void check_transforms(const ConformanceSubject& subject, int device);

}  // namespace fftcheck
