// fftcheck record: writes the transforms that a program makes as a suite, and can judge them.
#include <fmt/core.h>

#include "core/os/files.hpp"
#include "harness/cli/command.hpp"
#include "harness/cli/console.hpp"
#include "harness/record/summary.hpp"

namespace fftcheck {
namespace {

// Standard output belongs to the program.
void print_summary(const Document& document) {
  print_note(std::string(trim(render_text(document, false))));
}

class RecordCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {
        {program_argument, "", "The program and its arguments, after --", &settings_.command},
        {"--out", "SUITE.json", "The suite to write", &suite_, true},
        {"--check", "", "Also judge the program's own calls, on its own data", &check_},
        {"--every", "N", "With --check, judge every Nth execution, not a thinning sample", &every_},
        {"--strict", "", "With --check, fail on a mistake of the program's too", &strict_},
        {"--rocfft-log", "FILE", "Run nothing, and read the log that ROCFFT_LAYER=2 gives", &log_}};
  }

  ExitCode execute() override {
    if (log_.empty() == settings_.command.empty())
      throw UsageError("give either a program after --, or --rocfft-log FILE");
    if (!log_.empty() && check_)
      throw UsageError("a log holds no data to check; drop --check, and run the suite");
    if (!check_ && (every_ || strict_)) throw UsageError("--every and --strict need --check");
    if (every_.value_or(1) < 1) throw UsageError("--every must be at least 1");
    if (suite_ == "-") throw UsageError("--out needs a file, since the program keeps its output");
    std::error_code missing;
    if (std::filesystem::equivalent(suite_, log_, missing))
      throw UsageError("--out would replace the log; choose another file");
    settings_.suite = suite_;
    settings_.every = every_.value_or(0);
    // A path that cannot be written must show before a long program runs.
    if (settings_.suite.has_parent_path()) os::make_folder(settings_.suite.parent_path());
    if (!std::filesystem::is_fifo(suite_, missing)) const os::AtomicFile trial(suite_);
    return log_.empty() ? watch_program() : read_log();
  }

 private:
  ExitCode read_log() const {
    const Recording recording = import_log(log_);
    if (recording.calls().empty()) {
      throw InconclusiveError(fmt::format(
          "{} lists no plan; run the program with ROCFFT_LAYER=2 and ROCFFT_LOG_BENCH_PATH=FILE",
          in_quotes(log_)));
    }
    save_suite(recording, suite_);
    Document document;
    add_calls(document, recording, suite_, "plan");
    print_summary(document);
    return ExitCode::ok;
  }

  ExitCode watch_program() const {
    Examiner examiner(std::filesystem::path(suite_).replace_extension().concat("-calls"));
    const RecordedRun run = record_program(settings_, check_ ? &examiner : nullptr);
    const bool seen = run.recording.total() > 0;
    Document document;
    if (seen) {
      add_calls(document, run.recording, suite_, "execution");
    } else {
      document.title(fmt::format("No transform was seen, so {} was not written", suite_),
                     Tone::doubtful);
    }
    add_what_went_unseen(document, run);
    if (!run.exit.success()) {
      document.heading(fmt::format("The program {}, so it may not have made all of its transforms",
                                   run.exit.describe()));
    }
    print_summary(document);
    if (check_ && seen) {
      for (Incident& incident : examiner.incidents) replay_alone(incident);
      document = {};
      add_check(document, examiner, run.recording);
      print_note("");
      print_summary(document);
    }
    for (const Incident& incident : examiner.incidents) {
      if (incident.is_failure(strict_)) return ExitCode::failure;
    }
    const bool proves_enough =
        seen && run.exit.success() && run.recording.lost == 0 && (!check_ || examiner.judged > 0);
    return proves_enough ? ExitCode::ok : ExitCode::inconclusive;
  }

  RecordSettings settings_;
  std::string suite_, log_;
  std::optional<std::int64_t> every_;
  bool check_ = false, strict_ = false;
};

const bool record_registered = register_command<RecordCommand>(
    45, "record", "Write a program's transforms as a suite, and judge its own calls");

}  // namespace
}  // namespace fftcheck
