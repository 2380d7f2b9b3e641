// The journal as a file of lines, and what its ends say without replaying it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include "reports/json/value.hpp"
#include "reports/store/result.hpp"

namespace fftcheck {

inline constexpr int journal_version = 1;
inline constexpr const char* journal_name = "journal.jsonl";

class JournalLines {
 public:
  explicit JournalLines(const std::filesystem::path& file);

  // Reads the line that starts at `offset`, and returns where the next one starts; nothing if the
  // file ends first. A line past the limit of size is cut short.
  std::optional<std::uint64_t> read(std::uint64_t offset, std::string& line);

 private:
  std::ifstream in_;
  std::vector<char> buffer_;
  std::uint64_t start_ = 0;  // of the buffer, in the file
  std::size_t size_ = 0;
};

// Reads results back from their lines. Throws InternalError if the file has changed under it.
class JournaledResults {
 public:
  explicit JournaledResults(const std::filesystem::path& file) : file_(file), lines_(file) {}

  Result at(std::uint64_t offset);
  // The result's JSON as it stands. Only for a line that this process wrote, whose form is known.
  std::string_view text_at(std::uint64_t offset);

 private:
  std::filesystem::path file_;
  JournalLines lines_;
  JsonParser parser_;
  std::string line_;
};

// How many reports the run wrote; nothing if its journal has gone on since, or it wrote none.
std::optional<std::uint64_t> reports_in_journal(const std::filesystem::path& folder);

}  // namespace fftcheck
