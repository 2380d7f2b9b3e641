// What the commands `run`, `probe` and `hunt` share: their folder, their jobs and their closing
// words.
#pragma once

#include "harness/cli/command.hpp"
#include "harness/run/run.hpp"

namespace fftcheck {

// --out, --jobs, --baseline and --resume
std::vector<Argument> run_arguments(RunOptions& options, std::optional<std::int64_t>& jobs);

// --strict, --max-ulp and --max-memory. Each command describes --budget in its own words.
struct JudgingArguments {
  std::vector<Argument> arguments(RunOptions& options);
  void parse(RunOptions& options) const;

  std::string budget, max_memory;
};

int parse_jobs(std::optional<std::int64_t> jobs);

// Prints the summary and returns its verdict. `command` is the one that resumes the run.
ExitCode run_and_summarise(const RunOptions& options, std::string_view command,
                           const MakeWorkload& make_workload = {});

}  // namespace fftcheck
