#include "harness/cli/running.hpp"

#include <fmt/core.h>

#include "core/os/system.hpp"
#include "core/text.hpp"
#include "harness/cli/console.hpp"
#include "harness/run/run.hpp"
#include "reports/render/formats.hpp"

namespace fftcheck {

std::vector<Argument> run_arguments(RunOptions& options, std::optional<std::int64_t>& jobs) {
  return {{"--out", "DIR", "The run's folder; by default a new one under fftcheck-results/",
           &options.out},
          {"--jobs", "N", "Cases at once; by default one for each core", &jobs},
          {"--baseline", "PATH",
           "A saved run or a baseline file; only what is new against it fails", &options.baseline},
          {"--resume", "", "Finish the run in --out", &options.resume}};
}

int parse_jobs(std::optional<std::int64_t> jobs) {
  constexpr int max_jobs = 1024;
  if (jobs && (*jobs < 1 || *jobs > max_jobs))
    throw UsageError(fmt::format("--jobs must be from 1 to {}", max_jobs));
  return static_cast<int>(jobs.value_or(os::usable_cores()));
}

ExitCode run_and_summarise(const RunOptions& options, std::string_view command) {
  os::catch_interrupts();
  const FinishedRun run = execute_run(options);
  const TextSummary summary = summarise(run.reports, use_colour());
  const std::string folder = printable(shell_quote(run.folder.string()));
  print(summary.text + fmt::format("Reports: {}\n", folder));
  if (os::interrupted())
    print(fmt::format("To finish: fftcheck {} --resume --out {}\n", command, folder));
  return summary.verdict;
}

}  // namespace fftcheck
