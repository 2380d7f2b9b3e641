// Typed access to JSON and the base64 in it. It uses RapidJSON, as there may be millions of
// results.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/enum_names.hpp"
#include "core/identity.hpp"

namespace fftcheck {

// Whoever knows the file and the place turns this into a UsageError.
class MalformedError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class CutOffError : public MalformedError {
 public:
  CutOffError() : MalformedError("it is cut off") {}
};

// A view of one value. Asking for the wrong type throws MalformedError, naming the member.
class JsonValue {
 public:
  std::string_view name() const { return name_; }

  std::string_view text() const;
  double measure() const;  // NaN for null
  std::uint64_t count() const;
  bool flag() const;
  Facts facts() const;
  std::string json() const;

  template <NamedEnum E>
  E word() const {
    if (const auto value = from_name<E>(text())) return *value;
    fail("a word that this version knows");
  }

  // The members of an object.
  std::size_t members() const;
  JsonValue member(std::size_t position) const;
  std::optional<JsonValue> find(std::string_view name) const;
  JsonValue at(std::string_view name) const;

  // The elements of an array.
  std::size_t size() const;
  JsonValue operator[](std::size_t position) const;

  [[noreturn]] void fail(std::string_view expected) const;

 private:
  friend class JsonParser;
  friend class MemberStream;
  JsonValue(const void* value, std::string_view name) : value_(value), name_(name) {}

  const void* value_;
  std::string_view name_;
};

// Parses one text after another in the same memory.
class JsonParser {
 public:
  JsonParser();
  ~JsonParser();

  // Overwrites `text`. The value lasts as long as that, and until the next call.
  JsonValue parse(std::string& text);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Receives the members of a file's object one at a time, and those of its one long list singly.
struct MemberVisitor {
  std::function<void(const JsonValue&)> member;
  std::string_view long_list;
  std::function<bool()> enter_list;  // false stops the reading
  std::function<void(const JsonValue&)> element;
};

inline constexpr std::size_t max_value_bytes = std::size_t{16} << 20;

// Reads a file of any size in the memory of its largest value. Throws MalformedError, or
// CutOffError if the file ends where more must follow.
void stream_members(const std::filesystem::path& file, const MemberVisitor& visit);

// Bytes as JSON text (RFC 4648).
std::string to_base64(std::span<const std::uint8_t> bytes);
std::optional<std::vector<std::uint8_t>> from_base64(std::string_view text);

}  // namespace fftcheck
