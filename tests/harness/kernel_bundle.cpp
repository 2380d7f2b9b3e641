// Writes a bundle with its kernel-only program whatever the evidence points at, so that the program
// can be tested on healthy drivers too. Prints the commands, or why there is no program, as JSON.
//
//   kernel_bundle OUT CASE BACKEND
#include <cstdio>

#include "cases/options/name.hpp"
#include "core/json_text.hpp"
#include "harness/repro/evidence.hpp"
#include "harness/trial/case_runner.hpp"

int main(int argc, char** argv) try {
  using namespace fftcheck;
  if (argc != 4) throw UsageError("it takes three arguments");
  const Case c = parse_case(argv[2]);
  Targets targets = find_targets({.backends = {argv[3]}});
  require_some(targets);
  Target& target = targets.found.front();
  TrialSettings settings = settings_within(std::nullopt);
  settings.keep_data = true;
  Trial trial = CaseRunner(target, settings).judge(c, 1);
  const Result result = trial.result();
  if (result.outcome == Outcome::unsupported) throw InconclusiveError(result.message);
  const auto reproduction = repro::make_reproduction(c, target, result, std::move(trial), settings);
  const auto program = repro::generate_kernel_program(reproduction, target, settings);
  auto files = repro::bundle_files(reproduction, repro::generate_program(reproduction), {});
  files.insert(files.begin(), program.files.begin(), program.files.end());
  repro::write_files(argv[1], files);
  const nlohmann::json told = {{"build", program.build},
                               {"run", program.run},
                               {"why_none", program.why_none},
                               {"only_compiles", program.only_compiles}};
  std::puts(dump_json(told).c_str());
  return 0;
} catch (const fftcheck::InconclusiveError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 3;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
