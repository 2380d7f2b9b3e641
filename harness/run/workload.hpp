// What a run has to do: FFT cases or arithmetic probes, as a stream of jobs.
#pragma once

#include "harness/run/run_options.hpp"
#include "harness/trial/case_runner.hpp"

namespace fftcheck {

struct Job {
  std::uint64_t index;  // what the journal knows it by
  std::string name;
  CaseOrProbe subject;
  double cost;                        // in microseconds, roughly
  std::string suite;                  // the built-in one that listed it, if one did
  std::optional<std::size_t> target;  // its place among the run's, if the job is for that one alone
  // Only its paths are wanted. It is not judged, and leaves no result under its index.
  bool scout = false;
  Provenance provenance;
};

struct Settled {
  Job job;
  std::optional<Result> result;  // nothing if the target was lost before the case could be judged
  double seconds = 0;            // that it kept a thread busy, with its reruns
};

class Progress;
struct RunContext;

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

  // A workload that learns from its results has the rest of these too. They are never called at the
  // same time as each other.
  virtual void begin(RunContext& /*run*/, const std::vector<Target>& /*targets*/,
                     Progress& /*progress*/) {}
  // `target` has a worker to spare.
  virtual std::optional<Job> next_for(std::size_t /*target*/) { return next(); }
  // Whether a job may still come after there was none, once others have finished.
  virtual bool awaits_results() const { return false; }
  virtual void finished(std::size_t /*target*/, const Settled& /*settled*/) {}
  // Before the reports are written.
  virtual void end() {}

  // Identifies the selection, so that a run is resumed or merged only with its like.
  virtual std::string fingerprint() const = 0;
  virtual std::shared_ptr<const UserInput> input() const { return nullptr; }
  // If the whole run is one case.
  virtual std::optional<Case> only_case() const { return std::nullopt; }
};

// The FFT cases of a run, as a workload.
std::unique_ptr<Workload> case_workload(const RunOptions& options);

// Which probes a run takes, on each device.
//
// A probe that is named runs everywhere, if only to be declined. Otherwise a device gets those that
// its API has, and a CPU runtime, which compiles anew for each work-group size, a spread of sizes.
class ProbeWorkload : public Workload {
 public:
  // Throws UsageError for a bad name, and InconclusiveError if the filters leave nothing.
  explicit ProbeWorkload(const RunOptions& options);

  std::optional<Job> next() override;
  bool applies(const Job& job, const DeviceInfo& device) const override;
  Size size_on(const DeviceInfo& device) const override;
  std::string left_out_on(const DeviceInfo& device) const override;
  std::string fingerprint() const override;

 private:
  std::uint64_t count_on(const DeviceInfo& device, bool all_sizes) const;

  std::vector<Job> jobs_;
  std::size_t next_ = 0;
  bool named_, all_sizes_;
};

}  // namespace fftcheck
