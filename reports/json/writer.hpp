// RapidJSON's writer, appending to a string, with our rules for text and for measured numbers.
#pragma once

#include <fmt/core.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "core/identity.hpp"
#include "core/text.hpp"

namespace fftcheck {

class JsonWriter {
 public:
  explicit JsonWriter(std::string& out) : sink_{out} {}

  // `bracket` is one of { [ and } ].
  JsonWriter& open(char bracket) {
    return after(bracket == '{' ? writer_.StartObject() : writer_.StartArray());
  }
  JsonWriter& close(char bracket) {
    return after(bracket == '}' ? writer_.EndObject() : writer_.EndArray());
  }
  JsonWriter& key(std::string_view name) { return text(name); }

  // Invalid UTF-8 and control characters become U+FFFD.
  JsonWriter& text(std::string_view value) {
    const std::string clean = printable(value);
    return after(writer_.String(clean.data(), static_cast<rapidjson::SizeType>(clean.size())));
  }
  // Four significant digits; null if it is not finite.
  JsonWriter& measure(double value) {
    // Rounding the largest doubles up would give a number that no reader takes.
    return raw(std::isfinite(value) ? fmt::format("{:.4g}", std::clamp(value, -1e308, 1e308))
                                    : "null");
  }
  JsonWriter& count(std::uint64_t value) { return after(writer_.Uint64(value)); }
  JsonWriter& flag(bool value) { return after(writer_.Bool(value)); }
  JsonWriter& texts(const std::vector<std::string>& values) {
    open('[');
    for (const auto& value : values) text(value);
    return close(']');
  }
  JsonWriter& facts(const Facts& values) {
    open('{');
    for (const auto& [name, value] : values) key(name).text(value);
    return close('}');
  }
  // A value that is already JSON.
  JsonWriter& raw(std::string_view json) {
    return after(writer_.RawValue(json.data(), json.size(), rapidjson::kObjectType));
  }
  // A member that is left out when it is empty.
  JsonWriter& optional_text(std::string_view name, std::string_view value) {
    return value.empty() ? *this : key(name).text(value);
  }

 private:
  struct Sink {
    using Ch = char;
    void Put(char c) { text += c; }
    void Flush() {}
    std::string& text;
  };

  JsonWriter& after(bool /*written*/) { return *this; }

  Sink sink_;
  rapidjson::Writer<Sink> writer_{sink_};
};

}  // namespace fftcheck
