// How a command declares itself and its arguments. CLI11 does the parsing, behind this header
// because it takes ten seconds to compile in each file that includes it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/choice.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace fftcheck {

struct Argument {
  // A bool is a flag; a vector may be given many times.
  using Target = std::variant<bool*, std::string*, std::vector<std::string>*, std::int64_t*,
                              std::optional<std::int64_t>*, std::optional<double>*>;

  std::string name;   // "--out", or "CASE" for a positional argument
  std::string value;  // what the help calls its value, such as "DIR"
  std::string help;
  Target target;
  bool required = false;
};

// The positional argument that takes all that follows "--".
inline constexpr const char* program_argument = "COMMAND";

class Command {
 public:
  virtual ~Command() = default;

  // The targets point into this object, and are filled before execute().
  virtual std::vector<Argument> arguments() = 0;
  virtual ExitCode execute() = 0;
};

struct CommandEntry {
  int position;  // in the help
  std::string name;
  std::string summary;
  std::function<std::unique_ptr<Command>()> make;
};

// In the order of their positions.
const std::vector<CommandEntry>& commands();

bool register_command(CommandEntry entry);

// Each file in commands/ ends with: const bool name_registered = register_command<Name>(...);
template <class C>
bool register_command(int position, std::string name, std::string summary) {
  return register_command(
      {position, std::move(name), std::move(summary), [] { return std::make_unique<C>(); }});
}

}  // namespace fftcheck
