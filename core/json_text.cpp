#include "core/json_text.hpp"

#include <fmt/core.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <set>

#include "core/errors.hpp"
#include "core/os/files.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

// Windows PowerShell and Notepad's "Unicode" write UTF-16, which this stream recognises.
using AnyUnicode = rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream>;

// Knows its place, for messages.
struct EditedText : AnyUnicode {
  using AnyUnicode::AnyUnicode;

  unsigned Take() {
    const unsigned c = AnyUnicode::Take();
    // A carriage return alone ends a line too, and with it a comment.
    const bool ends_line = c == '\n' || (c == '\r' && Peek() != '\n');
    line += ends_line ? 1 : 0;
    column = ends_line ? 1 : column + 1;
    return ends_line ? '\n' : c;
  }

  std::size_t line = 1, column = 1;
};

// Writes what it is given as plain JSON, and refuses what we could not keep whole.
class CheckedCopy : public rapidjson::Writer<rapidjson::StringBuffer> {
 public:
  CheckedCopy(rapidjson::StringBuffer& out, std::string_view origin)
      : Writer(out), origin_(origin) {}

  bool StartObject() { return descend() && Writer::StartObject(); }
  bool StartArray() { return descend() && Writer::StartArray(); }
  bool EndObject(unsigned /*size*/) { return ascend() && Writer::EndObject(); }
  bool EndArray(unsigned /*size*/) { return ascend() && Writer::EndArray(); }
  bool RawNumber(const char* text, unsigned size, bool /*copy*/) {
    return RawValue(text, size, rapidjson::kNumberType);
  }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    if (keys_.back().emplace(text, size).second) return Writer::Key(text, size);
    throw UsageError(fmt::format("{}: {} is given twice in one object; merge the two", origin_,
                                 in_quotes({text, size})));
  }

 private:
  bool descend() {
    keys_.emplace_back();
    if (std::ssize(keys_) <= max_json_depth) return true;
    throw UsageError(
        fmt::format("{} nests deeper than the limit of {} levels", origin_, max_json_depth));
  }
  bool ascend() {
    keys_.pop_back();
    return true;
  }

  std::string_view origin_;
  std::vector<std::set<std::string>> keys_;  // of each level that is open
};

}  // namespace

std::string dump_json(const nlohmann::json& json, int indent) {
  return json.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

// It asks no parser, since one that stops at a mistake would miss what a more lenient one reads.
bool nests_too_deep(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size() && depth <= max_json_depth; ++i) {
    if (text[i] == '"') in_string = !in_string;
    if (in_string) {
      i += text[i] == '\\' ? 1 : 0;
    } else if (text[i] == '[' || text[i] == '{') {
      ++depth;
    } else if (text[i] == ']' || text[i] == '}') {
      --depth;
    }
  }
  return depth > max_json_depth;
}

nlohmann::json parse_user_json(std::string text, std::string_view origin, const JsonFilter& keep) {
  constexpr unsigned as_people_write =
      rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag |
      rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseValidateEncodingFlag;
  rapidjson::MemoryStream bytes(text.data(), text.size());
  EditedText in(bytes);
  if (in.Peek() == 0xfeff) in.Take();  // a file that had a byte-order mark before it became UTF-16
  rapidjson::StringBuffer plain(nullptr, text.size() + 1);
  CheckedCopy copy(plain, origin);
  const auto error = rapidjson::GenericReader<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>()
                         .Parse<as_people_write>(in, copy)
                         .Code();
  // The reader takes a zero byte for the end, and would ignore what follows.
  const bool zero_byte =
      in.Peek() == 0 &&
      (bytes.Tell() < text.size() || (in.GetType() == rapidjson::kUTF8 && text.ends_with('\0')));
  if (error == rapidjson::kParseErrorDocumentEmpty && !zero_byte)
    throw UsageError(fmt::format("{} is empty; it should hold JSON", origin));
  if (error != rapidjson::kParseErrorNone || zero_byte) {
    throw UsageError(fmt::format("{} is not valid JSON at line {}, column {}: {}", origin, in.line,
                                 in.column,
                                 zero_byte ? "There is a zero byte; save it as UTF-8."
                                           : rapidjson::GetParseError_En(error)));
  }
  std::string().swap(text);  // a large file must not be held twice beside its document
  try {
    return nlohmann::json::parse(plain.GetString(), keep);
  } catch (const nlohmann::json::exception& refusal) {
    const std::string_view what = refusal.what();
    throw UsageError(fmt::format("{} is not valid JSON: {}", origin,
                                 one_line(what.substr(what.find(']') + 1, 300))));
  }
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
