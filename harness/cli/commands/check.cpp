// fftcheck check: judges arrays that another program made.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cases/options/name.hpp"
#include "core/json_text.hpp"
#include "core/text.hpp"
#include "harness/check/judging.hpp"
#include "harness/cli/console.hpp"
#include "harness/cli/shared_arguments.hpp"
#include "harness/trial/finding_collector.hpp"
#include "harness/trial/user_input.hpp"

namespace fftcheck {
namespace {

std::string describe_check(const Case& c, const Result& result) {
  std::string text = fmt::format("{}: {}\n", name_of(result.outcome), result.name);
  if (!result.message.empty()) text += fmt::format("  {}\n", result.message);
  if (!result.metrics) return text;
  const double u = format_of(c.precision).unit_roundoff;
  const Metrics& error = *result.metrics;
  text += fmt::format("  l2   {:.3g} ({:.3g} u), bound {:.3g}\n", error.l2, error.l2 / u,
                      result.bound->l2);
  text += fmt::format("  linf {:.3g} ({:.3g} u), bound {:.3g}\n", error.linf, error.linf / u,
                      result.bound->linf);
  text += fmt::format("  ulp  max {:.3g}, mean {:.3g}\n", error.ulp.max, error.ulp.mean);
  if (result.pattern) text += fmt::format("  pattern: {}\n", result.pattern->description);
  return text;
}

class CheckCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {{"CASE", "",
             "The transform, such as r2c/f32/55x30; the arrays are logical, so its layout plays no "
             "part",
             &name_, true},
            {"--input", "X.npy", "What went in", &input_file_, true},
            {"--output", "Y.npy", "What came out", &output_file_, true},
            {"--strict", "", "Fail on an out-of-contract result too", &strict_},
            {"--paired-items", "",
             "The library transforms real batch items in pairs, two in one complex transform",
             &promises_.paired_items},
            max_ulp_argument(max_ulp_),
            {"--json", "", "Print the result as a report holds it", &json_}};
  }

  ExitCode execute() override {
    const Case c = parse_case(name_);
    if (c.roundtrip || c.repeat > 1)
      throw UsageError(
          "check judges one transform; drop 'roundtrip' and 'repeat', and check each output alone");
    if (!c.second.empty())
      throw UsageError("check judges one transform; check each case of A+B alone");
    if (is_convolution(c.kind))
      throw UsageError(
          "check has no file for a convolution's filter; check each of its transforms alone");
    const Result result = decide(examine(c));
    print_exactly(json_ ? dump_json(result, 2) + "\n" : describe_check(c, result));
    if (!is_judged(result.outcome)) return ExitCode::inconclusive;
    return is_failure(result.outcome, strict_) ? ExitCode::failure : ExitCode::ok;
  }

 private:
  CaseEvidence examine(const Case& c) const {
    const std::vector<double> input = read_side(input_file_, c, Role::input);
    // In a call on an array the library chooses the result's shape. Otherwise the user did.
    if (const auto misfit = misfit_of(output_file_, c, Role::output); misfit && !c.array.empty()) {
      CaseEvidence evidence = evidence_about(c, input);
      FindingCollector findings(max_ulp_);
      findings.add(Step(c), {.wrong_shape = *misfit}, "");
      findings.record(evidence);
      return evidence;
    }
    std::vector<double> output = read_side(output_file_, c, Role::output);
    check_usable_input(c, input, input_file_);
    return examine_arrays(c, promises_, max_ulp_, input, std::move(output));
  }

  std::string name_, input_file_, output_file_;
  std::optional<double> max_ulp_;
  Promises promises_;
  bool strict_ = false, json_ = false;
};

const bool check_registered =
    register_command<CheckCommand>(40, "check", "Judge .npy arrays made by any program");

}  // namespace
}  // namespace fftcheck
