// Parses the command line, runs one command, and turns what it throws into an exit code.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cases/options/table.hpp"
#include "core/clock.hpp"
#include "core/os/system.hpp"
#include "core/text.hpp"
#include "harness/cli/command.hpp"
#include "harness/cli/console.hpp"
#include "harness/trial/reference_helpers.hpp"
#include "harness/workers/build_info.hpp"

namespace fftcheck {
namespace {

// Parsed here, since CLI11 would read 010 as octal and let a huge number saturate.
template <class T>
void store_number(T& target, const std::string& flag, const std::string& text) {
  if constexpr (std::is_same_v<T, std::optional<double>>) {
    target = parse_real(text);
    if (target) return;
  } else if (const auto value = parse_integer(text)) {
    target = *value;
    return;
  }
  throw UsageError(fmt::format("{} needs a number, not {}", flag, in_quotes(text)));
}

void declare(CLI::App& app, const Argument& argument) {
  std::visit(
      [&](auto* target) {
        using T = std::remove_pointer_t<decltype(target)>;
        CLI::Option* option = nullptr;
        if constexpr (std::is_same_v<T, bool>) {
          option = app.add_flag(argument.name, *target, argument.help);
        } else if constexpr (std::is_same_v<T, std::string>) {
          option = app.add_option(argument.name, *target, argument.help);
        } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
          option = app.add_option(argument.name, *target, argument.help);
          // Otherwise "--backend NAME CASE" would take the case for a second back end.
          if (argument.name.starts_with("-")) option->allow_extra_args(false);
        } else {
          option = app.add_option_function<std::string>(
              argument.name,
              [target, flag = argument.name](const std::string& text) {
                store_number(*target, flag, text);
              },
              argument.help);
        }
        // As from an unset shell variable; taking it for "not given" would hide the mistake.
        option->check([](const std::string& text) {
          return std::string(text.empty() ? "it is empty; give a value or leave it out" : "");
        });
        option->type_name(argument.value)->required(argument.required);
      },
      argument.target);
}

std::string case_help() {
  std::string text = "A case is KIND/PRECISION/SHAPE[/OPTION...], with these options:";
  for (const Option& option : case_options())
    text += fmt::format("\n  {:<28}{}", option.usage(), option.help);
  return text;
}

// CLI11 reports an unknown word without saying what was meant.
void check_spelling(const std::vector<std::string>& words,
                    const std::vector<std::unique_ptr<Command>>& instances) {
  if (words.empty() || words[0].starts_with("-")) return;
  std::vector<std::string_view> names;
  for (const auto& entry : commands()) names.push_back(entry.name);
  const auto found = std::find(names.begin(), names.end(), words[0]);
  if (found == names.end()) {
    throw UsageError(
        fmt::format("unknown command {}; {}", in_quotes(words[0]), suggest(words[0], names)));
  }
  const auto arguments = instances[found - names.begin()]->arguments();
  std::vector<std::string_view> flags = {"--help"};
  for (const auto& argument : arguments) {
    if (argument.name.starts_with("--")) flags.push_back(argument.name);
  }
  for (const std::string_view word : words) {
    const auto flag = word.substr(0, word.find('='));
    if (flag == "--") return;
    if (flag.starts_with("--") && std::find(flags.begin(), flags.end(), flag) == flags.end()) {
      throw UsageError(
          fmt::format("{} has no option {}; {}", words[0], in_quotes(flag), suggest(flag, flags)));
    }
  }
}

// Another program's arguments must reach it as they are, and CLI11 would split one like "[1,2]".
void hand_over_program(const Argument& argument, std::vector<std::string>& words) {
  const auto mark = std::find(words.begin(), words.end(), "--");
  if (argument.name != program_argument || mark == words.end()) return;
  std::get<std::vector<std::string>*>(argument.target)->assign(mark + 1, words.end());
  words.erase(mark, words.end());
}

ExitCode parse_and_execute(std::vector<std::string> words) {
  CLI::App app("Checks GPU FFT libraries and drivers against a long double reference.", "fftcheck");
  app.set_version_flag("--version",
                       fmt::format("fftcheck {} ({})", build_info.version, build_info.commit));
  app.require_subcommand(0, 1);
  std::vector<std::unique_ptr<Command>> instances;
  for (const auto& entry : commands()) {
    CLI::App* parser = app.add_subcommand(entry.name, entry.summary);
    instances.push_back(entry.make());
    for (const auto& argument : instances.back()->arguments()) {
      declare(*parser, argument);
      if (!words.empty() && words[0] == entry.name) hand_over_program(argument, words);
    }
    if (parser->get_option_no_throw("CASE") != nullptr) parser->footer(case_help);
  }
  check_spelling(words, instances);
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return ExitCode::ok;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see --help", error.what()));
  }
  for (std::size_t i = 0; i < instances.size(); ++i) {
    if (app.got_subcommand(commands()[i].name)) return instances[i]->execute();
  }
  print_note(app.help());
  return ExitCode::usage;
}

ExitCode execute_and_report(const std::vector<std::string>& words) {
  const auto report = [](const std::exception& error, ExitCode code) {
    print_note(fmt::format("fftcheck: {}", error.what()));
    return code;
  };
  try {
    const SuspensionWatch watch;
    return parse_and_execute(words);
  } catch (const UsageError& error) {
    return report(error, ExitCode::usage);
  } catch (const InconclusiveError& error) {
    return report(error, ExitCode::inconclusive);
  } catch (const Interrupted& error) {
    return report(error, ExitCode::inconclusive);
  } catch (const std::bad_alloc&) {
    return report(InternalError("there is not enough memory; free some, or raise the job's limit"),
                  ExitCode::internal);
  } catch (const std::exception& error) {
    return report(error, ExitCode::internal);
  }
}

// `git bisect run` skips a commit on 125 and gives up on 128.
int for_git_bisect(ExitCode code) {
  switch (code) {
    case ExitCode::ok: return 0;
    case ExitCode::failure: return 1;
    case ExitCode::inconclusive: return 125;
    default: return 128;
  }
}

}  // namespace
}  // namespace fftcheck

int main(int argc, char** argv) {
  fftcheck::os::occupy_closed_streams();
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 1 && words[0] == fftcheck::reference_helper_flag)
    return fftcheck::serve_references();
  const auto code = fftcheck::execute_and_report(words);
  // Read here, so that it also applies when the rest of the command line does not parse.
  const auto ours = std::find(words.begin(), words.end(), "--");
  const bool git_bisect = std::find(words.begin(), ours, "--git-bisect") != ours;
  return git_bisect ? fftcheck::for_git_bisect(code) : static_cast<int>(code);
}
