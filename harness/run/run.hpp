// The main job: from options to reports and a verdict.
#pragma once

#include "core/os/files.hpp"
#include "harness/run/run_options.hpp"
#include "harness/run/workload.hpp"
#include "harness/workers/targets.hpp"
#include "reports/store/journal.hpp"

namespace fftcheck {

struct FinishedRun {
  std::filesystem::path folder;
  std::vector<SavedReport> reports;
};

// It is called once a resumed run has its options back.
using MakeWorkload = std::function<std::unique_ptr<Workload>(const RunRecord&)>;

// Without `make_workload`, it runs the selected cases or probes.
FinishedRun execute_run(RunOptions options, const MakeWorkload& make_workload = {});

// The folder that a run owns.
class RunFolder {
 public:
  // Locks `out`, or with none, a new dated folder under fftcheck-results/. Throws UsageError if it
  // cannot be written, is in use, or holds another run that is not being resumed.
  RunFolder(const std::string& out, bool resume);

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  os::FolderLock lock_;
};

// Throws UsageError if a target of the journal has since changed its driver or library: finishing
// it would put two drivers' results under one name.
void check_same_drivers(const Journal& journal, const std::vector<Target>& targets);

}  // namespace fftcheck
