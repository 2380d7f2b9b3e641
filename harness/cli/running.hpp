// What the commands `run` and `probe` share: their folder, their jobs and their closing words.
#pragma once

#include "harness/cli/command.hpp"
#include "harness/run/run_options.hpp"

namespace fftcheck {

// --out, --jobs, --baseline and --resume
std::vector<Argument> run_arguments(RunOptions& options, std::optional<std::int64_t>& jobs);

int parse_jobs(std::optional<std::int64_t> jobs);

// Prints the summary and returns its verdict. `command` is the one that resumes the run.
ExitCode run_and_summarise(const RunOptions& options, std::string_view command);

}  // namespace fftcheck
