// fftcheck report: renders a saved run.
#include "harness/cli/command.hpp"
#include "harness/cli/console.hpp"
#include "harness/repro/bundle.hpp"
#include "reports/render/formats.hpp"

namespace fftcheck {
namespace {

enum class ReportFormat { text, markdown, junit, html };
constexpr std::array<std::string_view, 4> enum_names(ReportFormat /*tag*/) {
  return {"text", "markdown", "junit", "html"};
}

class ReportCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {
        {"DIR", "DIR", "A run's folder, one report in it, or a bundle from repro", &run_, true},
        {"--format", "FORMAT", "text (the default), markdown, junit or html", &format_},
        {"--out", "FILE", "Write here instead of to standard output", &out_},
    };
  }

  // Exits 0 whatever the verdict, so that a CI job goes on to publish a red run.
  ExitCode execute() override {
    const auto format = parse_choice<ReportFormat>(format_, "--format");
    const repro::ReportSource source(run_);
    const auto reports = open_reports(source.path());
    refuse_to_overwrite(out_, {{.file = run_}});
    refuse_to_overwrite(out_, reports);
    write_output(out_, [&](const TextSink& write) {
      switch (format) {
        case ReportFormat::text:
          return write(summarise(reports, out_.empty() && use_colour()).text);
        case ReportFormat::markdown:
          return write(render_markdown(summary_document(judge_run(reports))));
        case ReportFormat::junit: return write_junit(reports, write);
        case ReportFormat::html: return write_run_html(reports, write);
      }
    });
    return ExitCode::ok;
  }

 private:
  std::string run_, format_ = "text", out_;
};

const bool report_registered = register_command<ReportCommand>(
    80, "report", "Render a saved run for people or for a CI system");

}  // namespace
}  // namespace fftcheck
