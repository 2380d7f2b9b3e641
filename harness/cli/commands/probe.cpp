// fftcheck probe
#include <algorithm>

#include "harness/cli/console.hpp"
#include "harness/cli/running.hpp"
#include "harness/cli/shared_arguments.hpp"
#include "harness/run/workload.hpp"

namespace fftcheck {
namespace {

// Which there are depends on the devices.
ExitCode list_probes(const RunOptions& options) {
  ProbeWorkload workload(options);
  const Targets targets = find_targets(options.targets);
  require_some(targets);
  std::string names;
  while (const auto job = workload.next()) {
    if (std::any_of(targets.found.begin(), targets.found.end(),
                    [&](const Target& target) { return workload.applies(*job, target.device); }))
      names += job->name + '\n';
  }
  print(names);
  for (const Target& target : targets.found) {
    if (const auto left_out = workload.left_out_on(target.device); !left_out.empty())
      print_note("Left out " + left_out);
  }
  for (const auto& gap : targets.gaps) print_note(gap);
  if (names.empty()) throw InconclusiveError("no selected probe would run on these devices");
  return targets.gaps.empty() ? ExitCode::ok : ExitCode::inconclusive;
}

class ProbeCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> targets = targets_.arguments(Purpose::probes);
    for (Argument& argument : targets) {
      if (argument.name == "--backend")
        argument.help = "probe-opencl, probe-vulkan or probe-cuda; by default all three";
      if (argument.name == "--timeout") argument.help = "For each stage of a probe (default 120)";
    }
    return std::vector<Argument>{
               {"PROBE", "", "Probes, such as probe/sin-native/f32; by default all",
                &options_.selection.cases},
               {"--filter", "GLOB", "Keep only the probes whose name matches",
                &options_.selection.filters},
               {"--all-sizes", "", "Every work-group size on a CPU runtime too, as on a GPU",
                &options_.all_sizes},
               {"--list", "", "Print the probes that would run on these devices", &list_}} +
           targets + run_arguments(options_, jobs_);
  }

  ExitCode execute() override {
    options_.targets = targets_.parse();
    options_.targets.purpose = Purpose::probes;
    options_.jobs = parse_jobs(jobs_);
    return list_ ? list_probes(options_) : run_and_summarise(options_, "probe");
  }

 private:
  TargetArguments targets_;
  RunOptions options_;
  std::optional<std::int64_t> jobs_;
  bool list_ = false;
};

const bool probe_registered = register_command<ProbeCommand>(
    130, "probe", "Test a device's own arithmetic against what its API promises");

}  // namespace
}  // namespace fftcheck
