#include "harness/cli/running.hpp"

#include <fmt/core.h>

#include "core/os/system.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "harness/cli/console.hpp"
#include "harness/cli/shared_arguments.hpp"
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

std::vector<Argument> JudgingArguments::arguments(RunOptions& options) {
  return {{"--strict", "", "Fail on out-of-contract results too", &options.strict},
          max_ulp_argument(options.max_ulp),
          {"--max-memory", "SIZE",
           "Host memory to use, such as 16G; by default 80% of what is free", &max_memory}};
}

void JudgingArguments::parse(RunOptions& options) const {
  if (!budget.empty()) options.budget = parse_duration(budget, "--budget");
  if (!max_memory.empty()) options.max_memory = parse_bytes(max_memory, "--max-memory");
}

int parse_jobs(std::optional<std::int64_t> jobs) {
  constexpr int max_jobs = 1024;
  if (jobs && (*jobs < 1 || *jobs > max_jobs))
    throw UsageError(fmt::format("--jobs must be from 1 to {}", max_jobs));
  return static_cast<int>(jobs.value_or(os::usable_cores()));
}

ExitCode run_and_summarise(const RunOptions& options, std::string_view command,
                           const MakeWorkload& make_workload) {
  os::catch_interrupts();
  const FinishedRun run = execute_run(options, make_workload);
  write_found_suite(run.folder, run.reports);
  const TextSummary summary = summarise(run.reports, use_colour());
  const std::string folder = printable(shell_quote(run.folder.string()));
  print(summary.text + fmt::format("Reports: {}\n", folder));
  if (os::interrupted())
    print(fmt::format("To finish: fftcheck {} --resume --out {}\n", command, folder));
  return summary.verdict;
}

}  // namespace fftcheck
