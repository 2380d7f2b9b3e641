#include "harness/cli/console.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "core/errors.hpp"
#include "core/os/files.hpp"
#include "core/os/system.hpp"
#include "core/text.hpp"

namespace fftcheck {

void print_exactly(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return;
  }
  // A reader that has seen enough, such as `head`, is no failure.
  if (os::reader_has_gone()) return;
  throw InternalError("cannot write to standard output: " + std::generic_category().message(errno));
}

void print(std::string_view text) { print_exactly(without_ci_commands(text)); }

void print_note(std::string_view line) {
  std::fputs((without_ci_commands(printable(line)) + '\n').c_str(), stderr);
}

bool use_colour() {
  return os::terminal_columns(stdout) && os::get_variable("NO_COLOR").value_or("").empty();
}

void write_output(const std::string& file, const std::function<void(const TextSink&)>& produce) {
  if (file.empty() || file == "-") {
    produce(print_exactly);
    return;
  }
  if (const auto folder = std::filesystem::path(file).parent_path(); !folder.empty()) {
    os::make_folder(folder);
  }
  os::AtomicFile out(file);
  produce([&](std::string_view text) { out.write(text); });
  out.commit();
}

}  // namespace fftcheck
