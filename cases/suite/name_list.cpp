#include "cases/suite/name_list.hpp"

#include <fmt/core.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>

#include <algorithm>
#include <string>

#include "cases/options/name.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

// In UTF-8, however they end. `fftcheck list > FILE` writes UTF-16 in Windows PowerShell.
std::vector<std::string> lines_of_list(std::string_view bytes) {
  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> in(memory);
  std::vector<std::string> lines(1);
  rapidjson::StringBuffer encoded;
  while (in.Peek() != 0 || memory.Tell() < bytes.size()) {
    // UTF-8 is copied as it is, so that a comment in another encoding does no harm.
    unsigned c = 0;
    if (in.GetType() == rapidjson::kUTF8) {
      c = in.Take();
      encoded.Put(static_cast<char>(c));
    } else {
      if (!rapidjson::AutoUTF<unsigned>::Decode(in, &c)) c = 0xfffd;
      rapidjson::UTF8<>::Encode(encoded, c);
    }
    if (c == '\n' || (c == '\r' && in.Peek() != '\n')) {
      lines.emplace_back();
    } else {
      lines.back().append(encoded.GetString(), encoded.GetSize());
    }
    encoded.Clear();
  }
  return lines;
}

std::string_view without_comment(std::string_view line) {
  // Files that were joined with `cat` have a byte-order mark in the middle.
  constexpr std::string_view mark = "\xef\xbb\xbf";
  if (line.starts_with(mark)) line.remove_prefix(mark.size());
  // A name may hold two slashes in a row, but never after a space.
  if (line.starts_with("//")) return {};
  return trim(line.substr(0, std::min({line.find('#'), line.find(" //"), line.find("\t//")})));
}

bool is_meant_as_json(std::string_view first_line, std::string_view origin) {
  if (first_line.find_first_of("{[\"") == 0 || first_line.starts_with("/*")) return true;
  const std::string name = lower(origin);
  return (name.ends_with(".json") || name.ends_with(".jsonc")) &&
         !from_name<Kind>(lower(trim(first_line.substr(0, first_line.find('/')))));
}

}  // namespace

std::optional<std::vector<Case>> read_name_list(std::string_view bytes, std::string_view origin) {
  const std::vector<std::string> lines = lines_of_list(bytes);
  const auto first = std::ranges::find_if(
      lines, [](const std::string& line) { return !without_comment(line).empty(); });
  if (is_meant_as_json(first == lines.end() ? "" : without_comment(*first), origin))
    return std::nullopt;
  if (first == lines.end())
    throw UsageError(fmt::format("{} is empty; it should hold case names, or JSON", origin));

  std::vector<Case> cases;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view name = without_comment(lines[i]);
    try {
      if (!name.empty()) cases.push_back(parse_case(name));
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}, line {}: {}", origin, i + 1, error.what()));
    }
  }
  return cases;
}

}  // namespace fftcheck
