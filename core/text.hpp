// Small text tools: matching, suggesting, and making foreign text safe to show.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fftcheck {

std::string lower(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

template <class Strings>
std::string join(const Strings& parts, std::string_view separator) {
  std::string joined;
  bool first = true;
  for (const auto& part : parts) {
    if (!first) joined += separator;
    joined += part;
    first = false;
  }
  return joined;
}

// The whole text must be the number. Independent of the locale.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_real(std::string_view text);

// `*` matches any text, slashes too, and `?` one character. Letter case is ignored.
bool glob_match(std::string_view pattern, std::string_view text);

// "did you mean 'x'?" when one word is close to `typo`, otherwise "use one of: a, b, c".
std::string suggest(std::string_view typo, const std::vector<std::string_view>& words);

// Valid UTF-8 with no control characters other than newline and tab, and none that change the
// direction of writing; the rest becomes U+FFFD.
std::string printable(std::string_view text);
// The same on a single line.
std::string one_line(std::string_view text);
// Text for a console, in which nothing is left that a CI system would take for a command.
std::string without_ci_commands(std::string_view text);

// A user's words inside a message: in quotes, on one line, and cut if long.
std::string in_quotes(std::string_view text);

// Lower-case letters, digits and dots, with one dash for each run of anything else.
std::string slug(std::string_view text);

// One word of a POSIX shell command.
std::string shell_quote(std::string_view word);

// "1 case", "2 cases"
std::string count_of(std::uint64_t count, std::string_view noun);

}  // namespace fftcheck
