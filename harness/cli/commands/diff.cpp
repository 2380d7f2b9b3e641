// fftcheck diff: what changed between two saved runs.
#include "reports/analysis/diff.hpp"

#include "harness/cli/command.hpp"
#include "harness/cli/console.hpp"
#include "reports/render/formats.hpp"

namespace fftcheck {
namespace {

enum class DiffFormat { text, markdown, json, html };
constexpr std::array<std::string_view, 4> enum_names(DiffFormat /*tag*/) {
  return {"text", "markdown", "json", "html"};
}

class DiffCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {
        {"OLD", "PATH", "The earlier run's folder, or one report in it", &old_, true},
        {"NEW", "PATH", "The later one", &new_, true},
        {"--format", "FORMAT", "text (the default), markdown, json or html", &format_},
        {"--out", "FILE", "Write here instead of to standard output", &out_},
        {"--fail-on-drift", "", "Exit 1 also when an error grew within its bound",
         &options_.fail_on_drift},
        {"--fail-on-slowdown", "", "Exit 1 also when a case became slower; both runs need --time",
         &options_.fail_on_slowdown},
        {"--across", "", "Compare different devices or back ends", &options_.across},
    };
  }

  ExitCode execute() override {
    const auto format = parse_choice<DiffFormat>(format_, "--format");
    const auto before = open_reports(old_);
    const auto after = open_reports(new_);
    refuse_to_overwrite(out_, before);
    refuse_to_overwrite(out_, after);
    const RunDiff diff = diff_runs(before, after, options_);
    write_output(out_, [&](const TextSink& write) {
      switch (format) {
        case DiffFormat::text:
          return write(render_text(diff_document(diff), out_.empty() && use_colour()));
        case DiffFormat::markdown: return write(render_markdown(diff_document(diff)));
        case DiffFormat::json: return write_diff_json(diff, write);
        case DiffFormat::html: return write_diff_html(diff, write);
      }
    });
    if (!out_.empty() && out_ != "-") print_note(headline(diff));
    return diff.code;
  }

 private:
  std::string old_, new_, format_ = "text", out_;
  DiffOptions options_;
};

const bool diff_registered = register_command<DiffCommand>(
    50, "diff", "Compare two saved runs, and say whether the new versions are safe");

}  // namespace
}  // namespace fftcheck
