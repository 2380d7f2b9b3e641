// fftcheck history: outcomes, errors and times over many saved runs.
#include "reports/analysis/history.hpp"

#include "harness/cli/command.hpp"
#include "harness/cli/console.hpp"
#include "reports/render/formats.hpp"

namespace fftcheck {
namespace {

enum class HistoryFormat { text, markdown, html };
constexpr std::array<std::string_view, 3> enum_names(HistoryFormat /*tag*/) {
  return {"text", "markdown", "html"};
}

class HistoryCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {
        {"DIR", "DIR", "The folders of the runs, in any order", &runs_, true},
        {"--format", "FORMAT", "text (the default), markdown or html", &format_},
        {"--out", "FILE", "Write here instead of to standard output", &out_},
    };
  }

  // Exits 0 whatever the runs found: it only describes them.
  ExitCode execute() override {
    const auto format = parse_choice<HistoryFormat>(format_, "--format");
    std::vector<SavedReport> reports;
    std::vector<std::string> left_out;
    for (const auto& run : runs_) {
      try {
        for (auto& report : open_reports(run)) reports.push_back(std::move(report));
      } catch (const UnfinishedRun& unfinished) {
        left_out.emplace_back(unfinished.what());
      }
    }
    if (reports.empty()) throw UsageError(left_out.front());
    refuse_to_overwrite(out_, reports);
    History history = history_of(std::move(reports));
    history.notes = std::move(left_out);
    write_output(out_, [&](const TextSink& write) {
      switch (format) {
        case HistoryFormat::text:
          return write(render_text(history_document(history), out_.empty() && use_colour()));
        case HistoryFormat::markdown: return write(render_markdown(history_document(history)));
        case HistoryFormat::html: return write_history_html(history, write);
      }
    });
    return ExitCode::ok;
  }

 private:
  std::vector<std::string> runs_;
  std::string format_ = "text", out_;
};

const bool history_registered = register_command<HistoryCommand>(
    90, "history", "Follow errors, times and failures over many runs, to each first bad night");

}  // namespace
}  // namespace fftcheck
