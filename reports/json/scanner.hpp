// Cuts a JSON file of any size into its values, so that each can be parsed alone.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "reports/json/value.hpp"

namespace fftcheck {

inline constexpr std::size_t max_value_bytes = std::size_t{16} << 20;

class CutOffError : public MalformedError {
 public:
  CutOffError() : MalformedError("it is cut off") {}
};

// Throws MalformedError, or CutOffError if the file ends where more must follow.
class JsonScanner {
 public:
  // Passes over a byte-order mark.
  explicit JsonScanner(const std::filesystem::path& file);

  // Takes `sign` if it comes next, apart from white space.
  bool take(char sign);
  void expect(char sign);
  bool at_end();

  // The text of the next value.
  void value(std::string& text);

 private:
  bool fill();

  std::ifstream in_;
  std::vector<char> buffer_;
  const char* next_ = nullptr;
  const char* end_ = nullptr;
};

}  // namespace fftcheck
