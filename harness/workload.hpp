// What a run has to do: FFT cases or arithmetic probes, as a stream of jobs.
#pragma once

#include <variant>

#include "cases/probe.hpp"
#include "harness/targets.hpp"
#include "harness/user_input.hpp"

namespace fftcheck {

using Subject = std::variant<Case, Probe>;

struct Job {
  std::uint64_t index;  // what the journal knows it by
  std::string name;
  Subject subject;
  double cost;        // in microseconds, roughly
  std::string suite;  // the built-in one that listed it, if one did
};

class Workload {
 public:
  struct Size {
    std::optional<std::uint64_t> count;  // none where there is no end, or no time to find it
    double cost = 0;
  };

  virtual ~Workload() = default;

  // Nothing at the end.
  virtual std::optional<Job> next() = 0;
  // The search for a next job may take long. After this it gives up, and cut_short() is true.
  virtual void set_deadline(Deadline /*deadline*/) {}
  virtual bool cut_short() const { return false; }
  virtual bool applies(const Job& /*job*/, const DeviceInfo& /*device*/) const { return true; }
  // Of the jobs that apply.
  virtual Size size_on(const DeviceInfo& device) const = 0;
  // What the user should know is not run there; empty if nothing.
  virtual std::string left_out_on(const DeviceInfo& /*device*/) const { return ""; }

  // Identifies the selection, so that a run is resumed or merged only with its like.
  virtual std::string fingerprint() const = 0;
  virtual std::shared_ptr<const UserInput> input() const { return nullptr; }
  // If the whole run is one case.
  virtual std::optional<Case> only_case() const { return std::nullopt; }
};

}  // namespace fftcheck
