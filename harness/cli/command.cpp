#include "harness/cli/command.hpp"

#include <algorithm>

namespace fftcheck {
namespace {

std::vector<CommandEntry>& registry() {
  static std::vector<CommandEntry> entries;
  return entries;
}

}  // namespace

const std::vector<CommandEntry>& commands() { return registry(); }

bool register_command(CommandEntry entry) {
  const auto later = std::find_if(registry().begin(), registry().end(),
                                  [&](const auto& e) { return e.position > entry.position; });
  registry().insert(later, std::move(entry));
  return true;
}

}  // namespace fftcheck
