// fftcheck run
#include "core/units.hpp"
#include "drivers/gpu/kernel_caches.hpp"
#include "harness/cli/running.hpp"
#include "harness/cli/shared_arguments.hpp"

namespace fftcheck {
namespace {

class RunCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    return selection_.arguments() + targets_.arguments() + run_arguments(options_, jobs_) +
           std::vector<Argument>{
               {"--budget", "TIME",
                "Start no case after this long, such as 10m; broad coverage comes first", &budget_},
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
    options_.selection = selection_.parse();
    options_.targets = targets_.parse();
    options_.jobs = parse_jobs(jobs_);
    if (!budget_.empty()) options_.budget = parse_duration(budget_, "--budget");
    if (!max_memory_.empty()) options_.max_memory = parse_bytes(max_memory_, "--max-memory");
    std::optional<ColdCaches> cold;
    if (git_bisect_) options_.targets.environment = cold.emplace().environment();
    return run_and_summarise(options_, "run");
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
