#include "reports/json/scanner.hpp"

#include <fmt/core.h>

#include "core/json_text.hpp"
#include "core/os/files.hpp"
#include "core/units.hpp"

namespace fftcheck {
namespace {

// Follows strings and brackets to the end of a value, across pieces of the file.
class ValueEnd {
 public:
  bool found = false;

  // Returns how far the value reaches into this piece.
  const char* search(const char* p, const char* end) {
    for (; p != end; ++p) {
      const char c = *p;
      if (in_string_) {
        in_string_ = escaped_ || c != '"';
        escaped_ = !escaped_ && c == '\\';
      } else if (c == '"') {
        in_string_ = true;
      } else if (c == '{' || c == '[') {
        if (++depth_ > max_json_depth) {
          throw MalformedError(fmt::format("it nests deeper than {} levels", max_json_depth));
        }
      } else if (depth_ == 0 && (c == '}' || c == ']' || c == ',' || c == ':')) {
        found = true;
        break;
      } else if (c == '}' || c == ']') {
        --depth_;
      }
    }
    return p;
  }

 private:
  int depth_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace

JsonScanner::JsonScanner(const std::filesystem::path& file)
    : in_(os::open_to_read(file)), buffer_(std::size_t{1} << 16) {
  if (fill() && std::string_view(next_, end_ - next_).starts_with("\xef\xbb\xbf")) next_ += 3;
}

bool JsonScanner::fill() {
  if (next_ != end_) return true;
  in_.read(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
  next_ = buffer_.data();
  end_ = next_ + in_.gcount();
  return next_ != end_;
}

bool JsonScanner::at_end() {
  for (; fill(); ++next_) {
    if (*next_ != ' ' && *next_ != '\n' && *next_ != '\r' && *next_ != '\t') return false;
  }
  return true;
}

bool JsonScanner::take(char sign) {
  if (at_end()) throw CutOffError();
  if (*next_ != sign) return false;
  ++next_;
  return true;
}

void JsonScanner::expect(char sign) {
  if (!take(sign)) throw MalformedError(fmt::format("it is not JSON (a '{}' is missing)", sign));
}

void JsonScanner::value(std::string& text) {
  text.clear();
  for (ValueEnd end; !end.found;) {
    if (!fill()) throw CutOffError();
    const char* stop = end.search(next_, end_);
    text.append(next_, stop);
    next_ = stop;
    if (text.size() > max_value_bytes) {
      throw MalformedError("one value is larger than the limit of " +
                           format_bytes(static_cast<double>(max_value_bytes)));
    }
  }
}

}  // namespace fftcheck
