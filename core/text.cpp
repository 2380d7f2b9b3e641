#include "core/text.hpp"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <locale>
#include <numeric>
#include <sstream>

namespace fftcheck {
namespace {

char lower_ascii(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool is_alphanumeric(char c) {
  return (c >= '0' && c <= '9') || (lower_ascii(c) >= 'a' && lower_ascii(c) <= 'z');
}

// Edit distance in which swapping two neighbours counts once, as it is the commonest typo.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
  std::iota(previous.begin(), previous.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min(
          {previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
    before.swap(previous);
    previous.swap(row);
  }
  return previous[b.size()];
}

// These reorder the text around them, or break its line, so that it reads as something else.
bool steers_layout(std::uint32_t code) {
  return code == 0x61c || code == 0x200e || code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

// Bytes of the character that starts `text`, or 0 if it is malformed or a control.
std::size_t printable_length(std::string_view text) {
  rapidjson::MemoryStream in(text.data(), text.size());
  unsigned code = 0;
  if (!rapidjson::UTF8<>::Decode(in, &code)) return 0;
  const bool control =
      (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7f && code < 0xa0);
  return control || code == 0xfffe || code == 0xffff || steers_layout(code) ? 0 : in.Tell();
}

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  std::transform(result.begin(), result.end(), result.begin(), lower_ascii);
  return result;
}

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (;;) {
    const auto end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<double> parse_real(std::string_view text) {
  // Apple's standard library has no from_chars for double.
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  double value = 0;
  if (!(stream >> std::noskipws >> value) || !stream.eof() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

bool glob_match(std::string_view pattern, std::string_view text) {
  std::size_t p = 0, t = 0, star = std::string_view::npos, resume = 0;
  while (t < text.size()) {
    if (p < pattern.size() && pattern[p] == '*') {
      star = p++;
      resume = t;
    } else if (p < pattern.size() &&
               (pattern[p] == '?' || lower_ascii(pattern[p]) == lower_ascii(text[t]))) {
      ++p;
      ++t;
    } else if (star != std::string_view::npos) {
      p = star + 1;
      t = ++resume;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

std::string suggest(std::string_view typo, const std::vector<std::string_view>& words) {
  const std::string wanted = lower(typo.substr(0, 64));
  std::size_t least = std::max<std::size_t>(1, wanted.size() / 3) + 1;
  std::vector<std::string_view> nearest;
  for (const auto word : words) {
    const auto distance = edit_distance(wanted, lower(word));
    if (distance < least) {
      least = distance;
      nearest = {word};
    } else if (distance == least && !nearest.empty()) {
      nearest.push_back(word);
    }
  }
  if (nearest.empty()) return "use one of: " + join(words, ", ");
  return "did you mean '" + join(nearest, "' or '") + "'?";
}

std::string printable(std::string_view text) {
  // Reports hold millions of texts, and nearly all are plain ASCII.
  if (std::all_of(text.begin(), text.end(), [](char c) { return c >= ' ' && c <= '~'; }))
    return std::string(text);
  std::string result;
  while (!text.empty()) {
    const auto length = printable_length(text);
    if (length > 0) {
      result += text.substr(0, length);
    } else if (text[0] != '\r') {
      result += "\xef\xbf\xbd";
    }
    text.remove_prefix(std::max<std::size_t>(1, length));
  }
  return result;
}

std::string one_line(std::string_view text) {
  std::string result = printable(trim(text));
  std::replace_if(
      result.begin(), result.end(), [](char c) { return c == '\n' || c == '\t'; }, ' ');
  return result;
}

std::string without_ci_commands(std::string_view text) {
  std::string result;
  for (const auto line : split(text, '\n')) {
    // GitHub Actions skips every sort of blank before "::", those beyond ASCII too.
    const auto first = static_cast<std::size_t>(
        std::find_if(line.begin(), line.end(), [](char c) { return c > ' ' && c < 0x7f; }) -
        line.begin());
    result += line.substr(0, first);
    if (line.substr(first).starts_with("::")) result += "| ";
    result += line.substr(first);
    result += '\n';
  }
  result.pop_back();
  // GitHub Actions, Azure Pipelines and TeamCity take these anywhere in a line.
  for (const std::string_view command : {"##[", "##vso[", "##teamcity["}) {
    for (auto at = result.find(command); at != result.npos; at = result.find(command, at))
      result.insert(at + 2, " ");
  }
  return result;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 200;
  return "'" + one_line(text.substr(0, longest)) + (text.size() > longest ? "...'" : "'");
}

std::string slug(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (is_alphanumeric(c) || (c == '.' && !result.empty() && is_alphanumeric(result.back()))) {
      result += lower_ascii(c);
    } else if (!result.empty() && result.back() != '-') {
      result += '-';
    }
  }
  while (!result.empty() && !is_alphanumeric(result.back())) result.pop_back();
  return result;
}

std::string shell_quote(std::string_view word) {
  const auto plain = [](char c) {
    return is_alphanumeric(c) || std::string_view("/=,._-+:@%").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return std::string(word);
  return "'" + join(split(word, '\''), "'\\''") + "'";
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

}  // namespace fftcheck
