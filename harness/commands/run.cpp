// fftcheck run
#include "harness/run.hpp"

#include <fmt/core.h>

#include "core/os/system.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "harness/cli/console.hpp"
#include "harness/cli/shared_arguments.hpp"
#include "harness/kernel_caches.hpp"
#include "reports/summary.hpp"

namespace fftcheck {
namespace {

class RunCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    return selection_.arguments() + targets_.arguments() +
           std::vector<Argument>{
               {"--out", "DIR", "The run's folder; by default a new one under fftcheck-results/",
                &options_.out},
               {"--jobs", "N", "Cases at once; by default one for each core", &jobs_},
               {"--budget", "TIME",
                "Start no case after this long, such as 10m; broad coverage comes first", &budget_},
               {"--baseline", "PATH",
                "A saved run or a baseline file; only what is new against it fails",
                &options_.baseline},
               {"--resume", "", "Finish the run in --out", &options_.resume},
               {"--strict", "", "Fail on out-of-contract results too", &options_.strict},
               max_ulp_argument(options_.max_ulp),
               input_argument(options_.input),
               {"--time", "", "Time each transform after a warm-up, alone on its device",
                &options_.time},
               {"--max-memory", "SIZE",
                "Host memory to use, such as 16G; by default 80% of what is free", &max_memory_},
               {"--git-bisect", "", "Exit as 'git bisect run' expects, with kernel caches off",
                &git_bisect_}};
  }

  ExitCode execute() override {
    constexpr int max_jobs = 1024;
    options_.selection = selection_.parse();
    options_.targets = targets_.parse();
    if (jobs_ && (*jobs_ < 1 || *jobs_ > max_jobs))
      throw UsageError(fmt::format("--jobs must be from 1 to {}", max_jobs));
    options_.jobs = static_cast<int>(jobs_.value_or(os::usable_cores()));
    if (!budget_.empty()) options_.budget = parse_duration(budget_, "--budget");
    if (!max_memory_.empty()) options_.max_memory = parse_bytes(max_memory_, "--max-memory");
    std::optional<ColdCaches> cold;
    if (git_bisect_) options_.targets.environment = cold.emplace().environment();

    os::catch_interrupts();
    const FinishedRun run = execute_run(options_);
    const TextSummary summary = summarise(run.reports, {}, use_colour());
    const std::string folder = printable(shell_quote(run.folder.string()));
    print(summary.text + fmt::format("Reports: {}\n", folder));
    if (os::interrupted())
      print(fmt::format("To finish: fftcheck run --resume --out {}\n", folder));
    return summary.verdict;
  }

 private:
  SelectionArguments selection_;
  TargetArguments targets_;
  RunOptions options_;
  std::optional<std::int64_t> jobs_;
  std::string budget_, max_memory_;
  bool git_bisect_ = false;
};

const bool run_registered =
    register_command<RunCommand>(30, "run", "Run cases on back ends, judge them and write reports");

}  // namespace
}  // namespace fftcheck
