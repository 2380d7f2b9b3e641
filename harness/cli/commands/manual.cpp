// fftcheck manual: the man page, made from the tables that the parser reads.
#include <fmt/core.h>

#include "cases/options/table.hpp"
#include "harness/cli/command.hpp"
#include "harness/cli/console.hpp"
#include "harness/workers/build_info.hpp"

namespace fftcheck {
namespace {

constexpr std::string_view opening = R"(.SH NAME
fftcheck \- check GPU FFT libraries and drivers against a long double reference
.SH SYNOPSIS
.B fftcheck
.I COMMAND
.RI [ ARGUMENT ...]
.br
.B fftcheck \-\-version
.SH DESCRIPTION
Runs transforms on FFT libraries, each in a process of its own, and judges what they return.
A case is named
.IR KIND / PRECISION / SHAPE [/ OPTION ...],
such as
.BR r2c/f64/55x30/inplace/batch=4 .
.SH OPTIONS OF A CASE
)";

constexpr std::string_view closing = R"(.SH EXIT STATUS
.TP
0
All as expected.
.TP
1
A failure; with a baseline, a new one.
.TP
2
Bad usage, or a file that cannot be read.
.TP
3
The run proves too little: it was cut short, or something that was named judged nothing.
.TP
4
fftcheck itself failed.
.SH SEE ALSO
The full manual is installed in
.IR share/doc/fftcheck .
)";

// The leading \& keeps a dot or an apostrophe from starting a request.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    escaped += c == '-' ? "\\-" : c == '\\' ? "\\e" : c == '\'' ? "\\(aq" : std::string(1, c);
  }
  return escaped;
}

std::string section_for(const CommandEntry& entry) {
  std::string text = fmt::format(".SS fftcheck {}\n{}.\n", entry.name, roff(entry.summary));
  const auto command = entry.make();
  for (const Argument& argument : command->arguments()) {
    const bool many = std::holds_alternative<std::vector<std::string>*>(argument.target);
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.{}{}\n", roff(argument.name),
                        roff(argument.value), roff(argument.help),
                        argument.required ? " Required." : "", many ? " May be repeated." : "");
  }
  return text;
}

class ManualCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {{"--out", "FILE", "Write it there instead of to standard output", &out_}};
  }

  ExitCode execute() override {
    write_output(out_, [](const TextSink& sink) {
      sink(fmt::format(".TH FFTCHECK 1 \"\" \"fftcheck {}\"\n", build_info.version));
      sink(opening);
      for (const Option& option : case_options())
        sink(fmt::format(".TP\n\\fB{}\\fR\n{}.\n", roff(option.usage()), roff(option.help)));
      sink(".SH COMMANDS\n");
      for (const auto& entry : commands()) sink(section_for(entry));
      sink(closing);
    });
    return ExitCode::ok;
  }

 private:
  std::string out_;
};

const bool manual_registered =
    register_command<ManualCommand>(160, "manual", "Print the man page, for 'man -l -'");

}  // namespace
}  // namespace fftcheck
