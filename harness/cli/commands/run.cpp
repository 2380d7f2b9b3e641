// fftcheck run
#include "drivers/gpu/kernel_caches.hpp"
#include "harness/cli/running.hpp"
#include "harness/cli/shared_arguments.hpp"

namespace fftcheck {
namespace {

class RunCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    return selection_.arguments() + targets_.arguments() + run_arguments(options_, jobs_) +
           judging_.arguments(options_) +
           std::vector<Argument>{
               {"--budget", "TIME",
                "Start no case after this long, such as 10m; broad coverage comes first",
                &judging_.budget},
               input_argument(options_.input),
               {"--time", "", "Time each transform alone on its device, and measure the noise",
                &options_.time},
               {"--git-bisect", "", "Exit as 'git bisect run' expects, with kernel caches off",
                &git_bisect_}};
  }

  ExitCode execute() override {
    options_.selection = selection_.parse();
    options_.targets = targets_.parse();
    options_.jobs = parse_jobs(jobs_);
    judging_.parse(options_);
    std::optional<ColdCaches> cold;
    if (git_bisect_) options_.targets.environment = cold.emplace().environment();
    return run_and_summarise(options_, "run");
  }

 private:
  SelectionArguments selection_;
  TargetArguments targets_;
  RunOptions options_;
  std::optional<std::int64_t> jobs_;
  JudgingArguments judging_;
  bool git_bisect_ = false;
};

const bool run_registered =
    register_command<RunCommand>(30, "run", "Run cases on back ends, judge them and write reports");

}  // namespace
}  // namespace fftcheck
