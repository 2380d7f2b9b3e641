#include "reports/json/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"

namespace fftcheck {

JsonWriter& JsonWriter::raw(std::string_view json) {
  if (needs_comma_) out_ += ',';
  out_ += json;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
  raw({&bracket, 1});
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  out_ += bracket;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  text(name);
  out_ += ':';
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::text(std::string_view value) {
  raw("\"");
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::all_of(value.begin(), value.end(), plain)) {
    out_ += value;
  } else {
    for (const char c : printable(value)) {
      if (c == '"' || c == '\\' || c == '\n' || c == '\t') out_ += '\\';
      out_ += c == '\n' ? 'n' : c == '\t' ? 't' : c;
    }
  }
  out_ += '"';
  return *this;
}

JsonWriter& JsonWriter::measure(double value) {
  if (!std::isfinite(value)) return raw("null");
  std::array<char, 32> digits{};
  // Rounding the largest doubles up would give a number that no reader takes.
  const char* end = fmt::format_to(digits.data(), "{:.4g}", std::clamp(value, -1e308, 1e308));
  return raw({digits.data(), static_cast<std::size_t>(end - digits.data())});
}

JsonWriter& JsonWriter::count(std::uint64_t value) {
  const fmt::format_int digits(value);
  return raw({digits.data(), digits.size()});
}

JsonWriter& JsonWriter::texts(const std::vector<std::string>& values) {
  open('[');
  for (const auto& value : values) text(value);
  return close(']');
}

JsonWriter& JsonWriter::facts(const Facts& values) {
  open('{');
  for (const auto& [name, value] : values) key(name).text(value);
  return close('}');
}

}  // namespace fftcheck
