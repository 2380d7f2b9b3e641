#include "reports/json/value.hpp"

#include <fmt/core.h>
#include <mbedtls/base64.h>
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <array>
#include <limits>

#include "core/json_text.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

const rapidjson::Value& native(const void* value) {
  return *static_cast<const rapidjson::Value*>(value);
}

std::string_view view_of(const rapidjson::Value& text) {
  return {text.GetString(), text.GetStringLength()};
}

}  // namespace

void JsonValue::fail(std::string_view expected) const {
  const auto& value = native(value_);
  throw MalformedError(fmt::format("{} should be {}{}",
                                   name_.empty() ? "the entry" : in_quotes(name_), expected,
                                   value.IsString() ? ", not " + in_quotes(view_of(value)) : ""));
}

std::string_view JsonValue::text() const {
  if (!native(value_).IsString()) fail("text");
  return view_of(native(value_));
}

double JsonValue::measure() const {
  if (native(value_).IsNull()) return std::numeric_limits<double>::quiet_NaN();
  if (!native(value_).IsNumber()) fail("a number");
  return native(value_).GetDouble();
}

std::uint64_t JsonValue::count() const {
  if (!native(value_).IsUint64()) fail("a whole number");
  return native(value_).GetUint64();
}

bool JsonValue::flag() const {
  if (!native(value_).IsBool()) fail("true or false");
  return native(value_).GetBool();
}

Facts JsonValue::facts() const {
  Facts values;
  for (std::size_t i = 0; i < members(); ++i) values.emplace(member(i).name(), member(i).text());
  return values;
}

std::string JsonValue::json() const {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer> writer(buffer);
  native(value_).Accept(writer);
  std::string json(buffer.GetString(), buffer.GetSize());
  return json;
}

std::size_t JsonValue::members() const {
  if (!native(value_).IsObject()) fail("an object");
  return native(value_).MemberCount();
}

JsonValue JsonValue::member(std::size_t position) const {
  const auto& found = native(value_).MemberBegin()[static_cast<std::ptrdiff_t>(position)];
  return {&found.value, view_of(found.name)};
}

std::optional<JsonValue> JsonValue::find(std::string_view name) const {
  for (std::size_t i = 0, n = members(); i < n; ++i) {
    if (member(i).name() == name) return member(i);
  }
  return std::nullopt;
}

JsonValue JsonValue::at(std::string_view name) const {
  if (const auto found = find(name)) return *found;
  throw MalformedError(fmt::format("'{}' is missing", name));
}

std::size_t JsonValue::size() const {
  if (!native(value_).IsArray()) fail("a list");
  return native(value_).Size();
}

JsonValue JsonValue::operator[](std::size_t position) const {
  return {native(value_).Begin() + position, name_};
}

struct JsonParser::State {
  std::array<std::uint64_t, 2048> arena{};
  rapidjson::MemoryPoolAllocator<> allocator{arena.data(), sizeof arena};
  rapidjson::Document document{&allocator};
};

JsonParser::JsonParser() : state_(std::make_unique<State>()) {}
JsonParser::~JsonParser() = default;

JsonValue JsonParser::parse(std::string& text) {
  std::size_t brackets = 0;
  for (const char c : text) brackets += c == '{' || c == '[' ? 1 : 0;
  if (brackets > max_json_depth && nests_too_deep(text)) {
    throw MalformedError(fmt::format("it nests deeper than {} levels", max_json_depth));
  }
  // The parser would take a zero byte for the end.
  if (text.find('\0') != std::string::npos) throw MalformedError("it holds a zero byte");
  auto& document = state_->document;
  document.SetNull();
  state_->allocator.Clear();
  if (document.ParseInsitu(text.data()).HasParseError()) {
    throw MalformedError(
        fmt::format("it is not JSON ({})", rapidjson::GetParseError_En(document.GetParseError())));
  }
  return {static_cast<const rapidjson::Value*>(&document), ""};
}

std::string to_base64(std::span<const std::uint8_t> bytes) {
  std::string text(bytes.size() / 3 * 4 + 5, '\0');  // with room for padding and a final zero
  std::size_t size = 0;
  mbedtls_base64_encode(reinterpret_cast<unsigned char*>(text.data()), text.size(), &size,
                        bytes.data(), bytes.size());
  text.resize(size);
  return text;
}

std::optional<std::vector<std::uint8_t>> from_base64(std::string_view text) {
  std::vector<std::uint8_t> bytes(text.size());
  std::size_t size = 0;
  if (mbedtls_base64_decode(bytes.data(), bytes.size(), &size,
                            reinterpret_cast<const unsigned char*>(text.data()), text.size()) != 0)
    return std::nullopt;
  bytes.resize(size);
  return bytes;
}

}  // namespace fftcheck
