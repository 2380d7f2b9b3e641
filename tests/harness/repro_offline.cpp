// Writes the bundle that `fftcheck repro` would for a given outcome, with no device. So the
// programs for every back end and every finding can be built and run anywhere.
//
//   repro_offline OUT CASE BACKEND LIBRARY DEVICE [OUTCOME|FINDING...]
#include <cstdio>
#include <span>

#include "cases/options/name.hpp"
#include "harness/repro/evidence.hpp"

int main(int argc, char** argv) try {
  using namespace fftcheck;
  if (argc < 6) throw UsageError("too few arguments");
  const Case c = parse_case(argv[2]);
  Target target;
  target.device.key = {.backend = argv[3], .device = argv[5], .model = "any", .library = argv[4]};
  Result result{.name = case_name(c), .outcome = Outcome::pass};
  for (const char* word : std::span(argv, argc).subspan(6)) {
    const auto finding = from_name<Finding>(word);
    if (finding) result.findings.push_back(*finding);
    result.outcome = finding ? Outcome::wrong : from_name<Outcome>(word).value();
  }
  TrialSettings settings = settings_within(std::nullopt);
  if (result.outcome == Outcome::timeout) settings.timeout = 1;
  const auto reproduction = repro::make_reproduction(c, target, result, {}, settings);
  repro::write_files(argv[1],
                     repro::bundle_files(reproduction, repro::generate_program(reproduction), {}));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
