#include "core/json_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <vector>

#include "core/errors.hpp"
#include "core/os/files.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

// The position of the last character of the string or comment that starts at `i`; `i` if none does.
std::size_t end_of_string_or_comment(std::string_view text, std::size_t i) {
  if (text[i] == '"') {
    for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
    return i;
  }
  if (text[i] != '/') return i;
  if (text.substr(i, 2) == "//") return std::min(text.find_first_of("\r\n", i), text.size());
  if (text.substr(i, 2) == "/*") return std::min(text.find("*/", i + 2), text.size()) + 1;
  return i;
}

// Blanks them, so that the parser's lines and columns stay true.
void blank_trailing_commas(std::string& text) {
  std::size_t comma = std::string::npos;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if ((c == ']' || c == '}') && comma != std::string::npos) text[comma] = ' ';
    if (std::string_view(" \t\r\n/").find(c) == std::string_view::npos) {
      comma = c == ',' ? i : std::string::npos;
    }
    i = end_of_string_or_comment(text, i);
  }
}

// Windows PowerShell and Notepad's "Unicode" write UTF-16 with a byte-order mark.
std::string as_utf8(std::string text) {
  const bool little = text.starts_with("\xff\xfe");
  if (!little && !text.starts_with("\xfe\xff")) return text;
  const auto unit = [&](std::size_t i) -> std::uint32_t {
    const auto first = static_cast<unsigned char>(text[i]);
    const auto second = static_cast<unsigned char>(text[i + 1]);
    return little ? second << 8 | first : first << 8 | second;
  };
  std::string result;
  for (std::size_t i = 2; i + 1 < text.size(); i += 2) {
    std::uint32_t code = unit(i);
    if (code >= 0xd800 && code < 0xdc00 && i + 3 < text.size()) {
      i += 2;
      code = 0x10000 + ((code & 0x3ff) << 10 | (unit(i) & 0x3ff));
    }
    const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    result += static_cast<char>((more == 0 ? 0 : 0xff80U >> more) | code >> (6 * more));
    for (int k = more - 1; k >= 0; --k) result += static_cast<char>(0x80 | (code >> 6 * k & 0x3f));
  }
  return result;
}

// A pass of its own: the parser's callback interface takes quadratic time on long arrays.
class RepeatedKeyCheck : public nlohmann::json::json_sax_t {
 public:
  explicit RepeatedKeyCheck(std::string_view origin) : origin_(origin) {}

  bool start_object(std::size_t /*size*/) override {
    keys_.emplace_back();
    return true;
  }
  bool key(string_t& name) override {
    if (keys_.back().insert(name).second) return true;
    throw UsageError(fmt::format("{}: {} is given twice in one object; merge the two", origin_,
                                 in_quotes(name)));
  }
  bool end_object() override {
    keys_.pop_back();
    return true;
  }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view what = error.what();
    throw UsageError(fmt::format("{} is not valid JSON: {}", origin_,
                                 one_line(what.substr(what.find(']') + 1, 300))));
  }
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_array(std::size_t /*size*/) override { return true; }
  bool end_array() override { return true; }

 private:
  std::string_view origin_;
  std::vector<std::set<std::string>> keys_;
};

}  // namespace

std::string dump_json(const nlohmann::json& json, int indent) {
  return json.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

bool nests_too_deep(std::string_view text) {
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text[i] == '[' || text[i] == '{') && ++depth > max_json_depth) return true;
    if (text[i] == ']' || text[i] == '}') --depth;
    i = end_of_string_or_comment(text, i);
  }
  return false;
}

nlohmann::json parse_user_json(std::string text, std::string_view origin, const JsonFilter& keep) {
  std::string clean = as_utf8(std::move(text));
  if (trim(clean).empty())
    throw UsageError(fmt::format("{} is empty; it should hold JSON", origin));
  // The parser would take it for the end, and ignore what follows.
  if (const auto zero = clean.find('\0'); zero != std::string::npos) {
    const std::string_view before(clean.data(), zero);
    throw UsageError(fmt::format("{} is not valid JSON: line {} has a zero byte; save it as UTF-8",
                                 origin, 1 + std::count(before.begin(), before.end(), '\n')));
  }
  if (nests_too_deep(clean)) {
    throw UsageError(
        fmt::format("{} nests deeper than the limit of {} levels", origin, max_json_depth));
  }
  blank_trailing_commas(clean);
  RepeatedKeyCheck check(origin);
  nlohmann::json::sax_parse(clean, &check, nlohmann::json::input_format_t::json, true, true);
  return nlohmann::json::parse(clean, keep, true, true);
}

nlohmann::json read_user_json(const std::filesystem::path& file, std::size_t max_bytes,
                              const JsonFilter& keep) {
  return parse_user_json(os::read_file(file, max_bytes), one_line(file.string()), keep);
}

nlohmann::json with_known_keys(nlohmann::json object, const std::vector<std::string_view>& known) {
  if (!object.is_object()) throw UsageError("it should be an object, in { }");
  auto lowered = nlohmann::json::object();
  for (auto member = object.begin(); member != object.end(); ++member) {
    const std::string key = lower(trim(member.key()));
    if (std::find(known.begin(), known.end(), key) == known.end()) {
      throw UsageError(
          fmt::format("unknown key {}; {}", in_quotes(member.key()), suggest(key, known)));
    }
    if (lowered.contains(key))
      throw UsageError(fmt::format("{} is given twice; keep one", in_quotes(key)));
    lowered[key] = std::move(*member);
  }
  return lowered;
}

}  // namespace fftcheck
