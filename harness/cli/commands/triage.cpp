// fftcheck triage
#include "harness/triage/triage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/os/system.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "harness/cli/console.hpp"
#include "harness/cli/saved_arguments.hpp"
#include "harness/cli/shared_arguments.hpp"
#include "harness/repro/bundle.hpp"

namespace fftcheck {
namespace {

// Each bundle holds a report, which would then be read as a part of the run.
void require_outside(const std::filesystem::path& out, const std::filesystem::path& run) {
  const auto whole = [](const auto& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored);
  };
  const auto way = whole(out).lexically_relative(whole(run));
  if (way.empty() || *way.begin() == "..") return;
  throw UsageError(fmt::format("{} is inside the run {}; choose an --out beside it",
                               in_quotes(out.string()), in_quotes(run.string())));
}

class TriageCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> targets = targets_.arguments();
    std::erase_if(targets, [](const Argument& each) { return each.name == "--sanitize"; });
    targets.at(0).help = "Only the run's targets of this back end";
    targets.at(1).help = "The command of the run's worker, if it had one";
    targets.at(2).help = "Only the run's targets on this device: part of a name, gpu or cpu";
    return std::vector<Argument>{
               {"DIR", "", "The --out folder of a run or a hunt", &run_, true},
               {"--out", "DIR", "A new or empty folder for the index and the bundles", &out_, true},
               {"--budget", "TIME", "Stop after this long (default 10m)", &budget_}} +
           saved_.arguments() + targets;
  }

  ExitCode execute() override {
    const triage::Options options{{run_, targets_.parse(), saved_.trust, saved_.any_build},
                                  saved_.earlier(),
                                  saved_.listed_versions(),
                                  out_,
                                  parse_duration(budget_, "--budget")};
    if (std::ranges::any_of(options.versions, [](const Version& v) { return !v.setup.empty(); })) {
      throw UsageError(
          "a version's 'setup' would replace the build that the next fault is tried on; select "
          "versions by 'env' alone, or give this file to 'fftcheck repro' for one fault");
    }
    if (repro::is_zip(out_)) throw UsageError("triage writes a folder; drop '.zip' from --out");
    require_outside(out_, run_);
    repro::require_free(out_);

    os::catch_interrupts();
    const triage::State state =
        triage::triage(options, [](const std::string& line) { print_note(one_line(line)); });
    print(fmt::format("{}Index: {} (or index.html beside it)\n",
                      render_text(triage::index_of(state).front(), use_colour()),
                      printable(shell_quote((options.out / "README.md").string()))));
    return state.has_work_left() || state.is_empty_handed() ? ExitCode::inconclusive : ExitCode::ok;
  }

 private:
  std::string run_, out_, budget_ = "10m";
  SavedRunArguments saved_;
  TargetArguments targets_;
};

const bool triage_registered = register_command<TriageCommand>(
    95, "triage", "Group a run's failures by cause, and write a bug report for each");

}  // namespace
}  // namespace fftcheck
