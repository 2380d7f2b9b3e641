// fftcheck repro: writes what a maintainer needs to see a failure without us.
#include <fmt/core.h>

#include "cases/options/name.hpp"
#include "core/os/system.hpp"
#include "core/text.hpp"
#include "harness/cli/console.hpp"
#include "harness/cli/shared_arguments.hpp"
#include "harness/explain/experimenter.hpp"
#include "harness/repro/bundle.hpp"
#include "reports/render/wording.hpp"

namespace fftcheck {
namespace {

// The most that a tracker's attachment may commonly hold.
constexpr std::size_t attachment_bytes = 25'000'000;

// How much there is to report.
int interest(Outcome outcome) {
  return is_failure(outcome) ? 3 : outcome == Outcome::out_of_contract ? 2 : is_judged(outcome);
}

struct Chosen {
  const Target* target = nullptr;
  Trial trial;
};

// The first target on which the case fails; with none, the first with the most to show.
Chosen choose_target(const Case& c, std::vector<Target>& targets, const TrialSettings& settings) {
  Chosen best;
  for (Target& target : targets) {
    Trial trial = CaseRunner(target, settings).judge(c, os::usable_cores());
    os::throw_if_interrupted();
    const Result result = trial.result();
    print_note(one_line(fmt::format("{}: {}{}{}", label(target.device.key), name_of(result.outcome),
                                    result.message.empty() ? "" : ", ", result.message)));
    if (interest(result.outcome) > interest(best.trial.result().outcome))
      best = {&target, std::move(trial)};
    if (is_failure(best.trial.result().outcome)) break;
  }
  if (best.target == nullptr) {
    throw InconclusiveError(
        "no target could judge the case, for the reasons above, so there is no bundle; choose "
        "another case or --backend");
  }
  return best;
}

std::string verdict_line(const repro::Reproduction& reproduction, std::size_t targets) {
  const Outcome outcome = reproduction.result.outcome;
  const std::string where = one_line(label(reproduction.header.key));
  if (outcome == Outcome::pass) {
    return fmt::format("The case passes here{}, so the bundle for {} shows no fault.\n",
                       targets > 1 ? ", on every target that can run it" : "", where);
  }
  if (outcome == Outcome::out_of_contract)
    return fmt::format("The input is out of contract, and with valid input {} passes.\n", where);
  return fmt::format("{}: {} on {}{}.\n", name_of(outcome), reproduction.result.name, where,
                     targets > 1 ? fmt::format(", the first of {} targets to fail", targets) : "");
}

std::string limits_of(const repro::Reproduction& reproduction, const repro::Program& program,
                      const std::vector<repro::File>& files) {
  const std::string explain = command_for("explain", reproduction.header, reproduction.result.name);
  if (reproduction.steps.empty()) {
    return fmt::format(
        "The case is too large to keep its data, so there is no program. To shrink it: {}\n",
        explain);
  }
  std::string text;
  if (program.source.empty())
    text = fmt::format("It has no program, since {}.\n", program.why_none);
  std::size_t bytes = 0;
  for (const auto& file : files) bytes += file.bytes.size();
  if (bytes > attachment_bytes)
    text += fmt::format("It may be too large to attach. To shrink the case: {}\n", explain);
  return text;
}

class ReproCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    return std::vector<Argument>{
               {"CASE", "", "The case, such as c2c/f64/808/inplace/batch=4", &name_, true},
               {"--out", "DIR|FILE.zip", "The bundle, which must not exist yet", &out_, true}} +
           targets_.arguments() +
           std::vector<Argument>{input_argument(input_), max_ulp_argument(max_ulp_)};
  }

  // Exits 0 once the bundle is written, whatever the outcome in it.
  ExitCode execute() override {
    const TargetChoice choice = targets_.parse();
    TrialSettings settings = investigation_settings(choice, input_, max_ulp_);
    settings.keep_data = true;
    const Case c = bind_input(parse_case(name_), settings.input.get());
    if (settings.input && c.input.kind != InputKind::file)
      throw UsageError("the case would not use --input; add /input=file to it");
    check_backend_names(choice.backends);
    repro::require_free(out_);

    os::catch_interrupts();
    Targets targets = find_targets(choice);
    require_some(targets);
    for (const auto& gap : targets.gaps) print_note("Left out " + gap);
    Chosen chosen = choose_target(c, targets.found, settings);
    const Result result = chosen.trial.result();
    const auto reproduction =
        repro::make_reproduction(c, *chosen.target, result, std::move(chosen.trial), settings);
    const auto program = repro::generate_program(reproduction);
    const auto files = repro::bundle_files(reproduction, program);
    repro::write_files(out_, files);

    print(fmt::format("{}Bundle: {} (the text to paste is its ISSUE.md)\n{}",
                      verdict_line(reproduction, targets.found.size()),
                      printable(shell_quote(out_)), limits_of(reproduction, program, files)));
    // The failure that was sought may be on the very target that is missing.
    const bool missed = !targets.gaps.empty() && !is_failure(reproduction.result.outcome, true);
    return missed ? ExitCode::inconclusive : ExitCode::ok;
  }

 private:
  std::string name_, out_, input_;
  TargetArguments targets_;
  std::optional<double> max_ulp_;
};

const bool repro_registered = register_command<ReproCommand>(
    120, "repro", "Write a bug report with a standalone program that shows the failure");

}  // namespace
}  // namespace fftcheck
