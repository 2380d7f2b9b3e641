// Many names and globs, indexed so that matching a text does not try each of them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fftcheck {

bool is_glob(std::string_view pattern);

// It matches as glob_match() does.
class GlobSet {
 public:
  GlobSet() = default;
  explicit GlobSet(std::vector<std::string> patterns);

  // In lower case, and in the order in which they were given.
  const std::vector<std::string>& patterns() const { return patterns_; }
  // The positions of the patterns that match: plain names first, and then globs, each in order.
  std::vector<std::uint32_t> matching(std::string_view text) const;
  bool matches(std::string_view text) const { return !matching(text).empty(); }

 private:
  // A stretch of a pattern with no wildcard in it. Every text that the pattern matches contains it.
  struct Literal {
    std::uint32_t pattern, start, size;
  };

  std::string_view text_of(const Literal& literal) const;
  std::vector<Literal> literals_of(std::uint32_t pattern) const;
  void add_globs_starting(std::string_view text, std::vector<std::uint32_t>& found) const;

  std::vector<std::string> patterns_;
  // Both are sorted by their text. A glob is filed under the literal that the fewest others share.
  std::vector<Literal> names_, globs_;
};

}  // namespace fftcheck
