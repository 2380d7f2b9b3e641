// fftcheck hunt
#include "harness/hunt/hunt.hpp"

#include "harness/cli/running.hpp"
#include "harness/cli/shared_arguments.hpp"

namespace fftcheck {
namespace {

class HuntCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    return std::vector<Argument>{
               {"CASE", "", "Cases to start from", &selection_.spec.cases},
               {"--budget", "TIME", "How long to search, such as 10m", &judging_.budget},
               {"--corpus", "DIR",
                "A folder of cases that carries what one hunt learnt to the next",
                &options_.corpus},
               {"--suite", "NAME|FILE", "A suite to start from", &selection_.spec.suites},
               {"--filter", "GLOB", "Try only cases whose name matches", &selection_.spec.filters},
               {"--seed", "N", "Make other random choices", &selection_.spec.seed},
               {"--shard", "I/N", "Be part I of N hunts, which 'merge' can join",
                &selection_.shard}} +
           targets_.arguments() + run_arguments(options_, jobs_) + judging_.arguments(options_);
  }

  ExitCode execute() override {
    options_.hunt = true;
    options_.selection = selection_.parse();
    options_.targets = targets_.parse();
    options_.jobs = parse_jobs(jobs_);
    judging_.parse(options_);
    return run_and_summarise(options_, "hunt", hunt::make_hunt);
  }

 private:
  SelectionArguments selection_;
  TargetArguments targets_;
  JudgingArguments judging_;
  RunOptions options_;
  std::optional<std::int64_t> jobs_;
};

const bool hunt_registered = register_command<HuntCommand>(
    35, "hunt", "Search for faults, guided by the code that each case reaches");

}  // namespace
}  // namespace fftcheck
