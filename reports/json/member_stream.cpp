// Has RapidJSON's reader build one small document for each member of a large file.
#include <fmt/core.h>
#include <rapidjson/document.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/error/en.h>

#include <array>
#include <fstream>

#include "core/json_text.hpp"
#include "core/os/files.hpp"
#include "core/units.hpp"
#include "reports/json/value.hpp"

namespace fftcheck {

// It is both the reader's source of bytes and the handler of what the reader finds in them.
class MemberStream {
 public:
  using Ch = char;

  MemberStream(const std::filesystem::path& file, const MemberVisitor& visit)
      : in_(os::open_to_read(file)), visit_(visit) {}

  void read() {
    // This stream passes over a byte-order mark.
    rapidjson::EncodedInputStream<rapidjson::UTF8<>, MemberStream> text(*this);
    const auto error =
        rapidjson::Reader().Parse<rapidjson::kParseNanAndInfFlag>(text, *this).Code();
    if (error == rapidjson::kParseErrorTermination) return;
    if (ended_ && error != rapidjson::kParseErrorNone) throw CutOffError();
    if (ended_) return;
    if (error == rapidjson::kParseErrorNone ||
        error == rapidjson::kParseErrorDocumentRootNotSingular)
      throw MalformedError("something follows its last bracket");
    throw MalformedError(fmt::format("it is not JSON ({})", rapidjson::GetParseError_En(error)));
  }

  char Take() {
    if (++value_bytes_ > max_value_bytes) {
      throw MalformedError("one value is larger than the limit of " +
                           format_bytes(static_cast<double>(max_value_bytes)));
    }
    const auto byte = in_.rdbuf()->sbumpc();
    ended_ = byte == std::char_traits<char>::eof();
    return ended_ ? '\0' : static_cast<char>(byte);
  }
  char Peek() const { return static_cast<char>(in_.rdbuf()->sgetc()); }
  std::size_t Tell() const { return value_bytes_; }

  bool Null() { return inside() && value_.Null() && pass_on(); }
  bool Bool(bool b) { return inside() && value_.Bool(b) && pass_on(); }
  bool Int(int n) { return Int64(n); }
  bool Uint(unsigned n) { return Uint64(n); }
  bool Int64(std::int64_t n) { return inside() && value_.Int64(n) && pass_on(); }
  bool Uint64(std::uint64_t n) { return inside() && value_.Uint64(n) && pass_on(); }
  bool Double(double x) { return inside() && value_.Double(x) && pass_on(); }
  bool String(const char* text, unsigned size, bool /*copy*/) {
    return inside() && value_.String(text, size, true) && pass_on();
  }
  bool RawNumber(const char* text, unsigned size, bool copy) { return String(text, size, copy); }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    if (depth_ > 1) return value_.Key(text, size, true);
    name_.assign(text, size);
    in_list_ = name_ == visit_.long_list;
    return true;
  }
  bool StartObject() {
    return depth_ == 0 ? descend() : inside() && descend() && value_.StartObject();
  }
  bool EndObject(unsigned size) { return --depth_ == 0 || (value_.EndObject(size) && pass_on()); }
  bool StartArray() {
    if (in_list_ && depth_ == 1) return descend() && visit_.enter_list();
    return inside() && descend() && value_.StartArray();
  }
  bool EndArray(unsigned size) {
    return --depth_ < level() || (value_.EndArray(size) && pass_on());
  }

 private:
  // The depth of the values that are passed on.
  int level() const { return in_list_ ? 2 : 1; }

  bool inside() const {
    if (depth_ >= level()) return true;
    throw MalformedError(depth_ == 0 ? "it should be an object"
                                     : "'" + name_ + "' should be a list");
  }

  bool descend() {
    if (++depth_ <= max_json_depth + level()) return true;
    throw MalformedError(fmt::format("it nests deeper than {} levels", max_json_depth));
  }

  bool pass_on() {
    if (depth_ > level()) return true;
    const auto is_complete = [](rapidjson::Document& /*handler*/) { return true; };
    const rapidjson::Value& whole = value_.Populate(is_complete);
    in_list_ ? visit_.element({&whole, ""}) : visit_.member({&whole, name_});
    value_.SetNull();
    allocator_.Clear();
    value_bytes_ = 0;
    return true;
  }

  std::ifstream in_;
  const MemberVisitor& visit_;
  std::array<std::uint64_t, 2048> arena_{};
  rapidjson::MemoryPoolAllocator<> allocator_{arena_.data(), sizeof arena_};
  rapidjson::Document value_{&allocator_};
  std::string name_;
  std::size_t value_bytes_ = 0;
  int depth_ = 0;
  bool in_list_ = false, ended_ = false;
};

void stream_members(const std::filesystem::path& file, const MemberVisitor& visit) {
  MemberStream(file, visit).read();
}

}  // namespace fftcheck
