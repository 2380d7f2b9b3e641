// JSON to and from text, for files that people edit and for text that drivers supply.
#pragma once

#include <cstddef>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace fftcheck {

inline constexpr int max_json_depth = 32;

// Never throws on invalid UTF-8, which becomes U+FFFD. `indent` -1 gives one line.
std::string dump_json(const nlohmann::json& json, int indent = -1);

// Whether brackets nest deeper than max_json_depth. Check this before parsing foreign text.
bool nests_too_deep(std::string_view text);

// Sees each part as it is parsed, and returns whether the document keeps it. The parser looks
// through all that a list has kept after each object, so a filter must keep its lists short.
using JsonFilter = nlohmann::json::parser_callback_t;

// Parses JSON as people save it: with comments, trailing commas, a byte-order mark, UTF-16 or
// CRLF. A key given twice is refused, since one of its values would be lost. A UsageError names
// `origin` and the line.
nlohmann::json parse_user_json(std::string text, std::string_view origin,
                               const JsonFilter& keep = {});
nlohmann::json read_user_json(const std::filesystem::path& file, std::size_t max_bytes,
                              const JsonFilter& keep = {});

// The object with its keys in lower case. Throws UsageError, for the caller to give a place, if it
// is no object or has a key that is not `known`: a misspelt one would silently not apply.
nlohmann::json with_known_keys(nlohmann::json object, const std::vector<std::string_view>& known);

}  // namespace fftcheck
