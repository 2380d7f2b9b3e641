// fftcheck baseline: writes a baseline file that accepts a run, or brings one up to date.
#include <fmt/core.h>

#include "core/os/files.hpp"
#include "harness/cli/command.hpp"
#include "harness/cli/console.hpp"
#include "reports/analysis/run_verdict.hpp"
#include "reports/baseline/baseline.hpp"
#include "reports/render/wording.hpp"

namespace fftcheck {
namespace {

namespace fs = std::filesystem;

// Comments cannot be carried over, so the file that had them is kept.
void keep_copy_if_commented(const std::string& file) {
  const std::string text = os::read_file(file, max_baseline_bytes);
  if (!has_comments(text)) return;
  std::string copy = file + ".bak";
  for (int number = 2; fs::exists(copy); ++number) copy = fmt::format("{}.bak{}", file, number);
  os::write_file(copy, text);
  print_note(fmt::format("Comments are not carried over, as \"reason\" is; the old file is now {}.",
                         in_quotes(copy)));
}

void tell_of_update(const BaselineUpdate& update) {
  const std::string counts =
      list_counts({{update.accepted, "failure", "accepted"},
                   {update.not_judged, "case", "listed as not judged"},
                   {update.tightened, "known failure", "described more closely"},
                   {update.removed, "outdated failure", "removed"},
                   {update.avoided, "failure", "of a newer version removed"}});
  print_note("Baseline: " + (counts.empty() ? "nothing new to accept" : counts) + ".");
  for (const auto& sentence : update.went_back) {
    print_note(
        shortened(sentence, 600) +
        ". Failures that only the newer version has are not fixed, and will be back with it.");
  }
  if (!update.stale.empty()) {
    print_note("Kept for their reasons or links, though they did not fail so in this run: " +
               shortened(join(update.stale, ", "), 2000));
  }
  if (!update.narrowed.empty()) {
    print_note("Replaced by the names of their cases, since they covered others too: " +
               shortened(join(update.narrowed, ", "), 2000));
  }
}

class BaselineCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {
        {"DIR", "DIR", "The run whose failures are accepted", &run_, true},
        {"--out", "FILE", "The baseline; if it exists, its reasons, links and globs are kept",
         &out_},
    };
  }

  ExitCode execute() override {
    const auto reports = open_reports(run_);
    const RunVerdict verdict = judge_run(reports);
    if (verdict.judged() == 0) {
      throw InconclusiveError(
          fmt::format("the run in {} judged no case, so it makes no baseline", in_quotes(run_)));
    }
    for (const auto& gap : verdict.gaps) print_note("The run is not whole: " + gap);
    std::error_code ignored;
    const bool existing = fs::is_regular_file(out_, ignored) && fs::file_size(out_, ignored) > 0;
    auto sections = existing ? read_baseline_file(out_) : std::vector<BaselineSection>{};
    const BaselineUpdate update = accept_run(sections, reports);
    if (existing) keep_copy_if_commented(out_);
    write_output(out_, [&](const TextSink& write) { write(baseline_text(sections)); });
    tell_of_update(update);
    return ExitCode::ok;
  }

 private:
  std::string run_, out_;
};

const bool baseline_registered = register_command<BaselineCommand>(
    70, "baseline", "Accept a run's failures into a small file that you can edit");

}  // namespace
}  // namespace fftcheck
