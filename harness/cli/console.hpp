// Results go to standard output or a file; progress and notes go to standard error.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace fftcheck {

using TextSink = std::function<void(std::string_view)>;

// For people. It may hold a driver's words, so what a CI system would take for a command is
// defused. Throws InternalError if it cannot be written, as on a full disk.
void print(std::string_view text);
// For programs, which must get the very text.
void print_exactly(std::string_view text);

void print_note(std::string_view line);

// Whether standard output is a terminal, and NO_COLOR is not set.
bool use_colour();

// Has `produce` write to `file`, which appears whole or not at all; to standard output if `file` is
// empty or "-".
void write_output(const std::string& file, const std::function<void(const TextSink&)>& produce);

}  // namespace fftcheck
