// Appends compact JSON to a string, with members in the order in which they are given.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/identity.hpp"

namespace fftcheck {

class JsonWriter {
 public:
  explicit JsonWriter(std::string& out) : out_(out) {}

  // `bracket` is one of { [ and } ].
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  JsonWriter& key(std::string_view name);

  // Invalid UTF-8 and control characters become U+FFFD.
  JsonWriter& text(std::string_view value);
  // Four significant digits; null if it is not finite.
  JsonWriter& measure(double value);
  JsonWriter& count(std::uint64_t value);
  JsonWriter& flag(bool value) { return raw(value ? "true" : "false"); }
  JsonWriter& texts(const std::vector<std::string>& values);
  JsonWriter& facts(const Facts& values);
  // A value that is already JSON.
  JsonWriter& raw(std::string_view json);

  // A member that is left out when it is empty.
  JsonWriter& optional_text(std::string_view name, std::string_view value) {
    return value.empty() ? *this : key(name).text(value);
  }

 private:
  std::string& out_;
  bool needs_comma_ = false;
};

}  // namespace fftcheck
