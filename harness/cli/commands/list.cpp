// fftcheck list
#include <utility>

#include "harness/cli/console.hpp"
#include "harness/cli/shared_arguments.hpp"

namespace fftcheck {
namespace {

class ListCommand : public Command {
 public:
  std::vector<Argument> arguments() override { return selection_.arguments(); }

  ExitCode execute() override {
    SelectionSpec spec = selection_.parse();
    spec.bounded_memory = true;
    Selection selection(spec);
    if (selection.endless()) throw UsageError("the random suite has no end; give --count");
    std::string lines;
    bool any = false;
    while (const auto selected = selection.next()) {
      any = true;
      (lines += selected->name) += '\n';
      if (lines.size() > 1 << 16) print(std::exchange(lines, {}));
    }
    print(lines);
    if (!any && spec.shards == 1) throw InconclusiveError("no case is selected; check --filter");
    return ExitCode::ok;
  }

 private:
  SelectionArguments selection_;
};

const bool list_registered = register_command<ListCommand>(
    20, "list", "Print the canonical names that a selection expands to");

}  // namespace
}  // namespace fftcheck
