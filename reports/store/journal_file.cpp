#include "reports/store/journal_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/os/files.hpp"
#include "core/text.hpp"
#include "reports/store/result_json.hpp"

namespace fftcheck {

JournalLines::JournalLines(const std::filesystem::path& file)
    : in_(os::open_to_read(file)), buffer_(std::size_t{1} << 13) {}

std::optional<std::uint64_t> JournalLines::read(std::uint64_t offset, std::string& line) {
  // The first line holds the settings, which may list a whole selection.
  const std::size_t longest = offset == 0 ? 16 * max_value_bytes : max_value_bytes;
  line.clear();
  for (;;) {
    if (offset < start_ || offset >= start_ + size_) {
      in_.clear();
      in_.seekg(static_cast<std::streamoff>(offset));
      in_.read(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
      start_ = offset;
      size_ = static_cast<std::size_t>(in_.gcount());
      if (size_ == 0) return std::nullopt;
    }
    const auto rest = std::string_view(buffer_.data(), size_).substr(offset - start_);
    const auto end = rest.find('\n');
    if (line.size() < longest) line += rest.substr(0, end);
    if (end != std::string_view::npos) return offset + end + 1;
    offset += rest.size();
  }
}

Result JournaledResults::at(std::uint64_t offset) {
  try {
    lines_.read(offset, line_);
    return read_result(parser_.parse(line_).at("result"));
  } catch (const MalformedError& error) {
    throw InternalError(
        fmt::format("{} changed during the run: {}", in_quotes(file_.string()), error.what()));
  }
}

std::string_view JournaledResults::text_at(std::uint64_t offset) {
  constexpr std::string_view key = R"("result":)";
  const auto start = lines_.read(offset, line_) ? line_.find(key) : line_.npos;
  if (start == line_.npos)
    throw InternalError(in_quotes(file_.string()) + " changed during the run");
  return std::string_view(line_).substr(start + key.size(), line_.rfind('}') - start - key.size());
}

std::optional<std::uint64_t> reports_in_journal(const std::filesystem::path& folder) {
  auto in = os::open_to_read(folder / journal_name);
  const std::streamoff length = std::min<std::streamoff>(in.seekg(0, std::ios::end).tellg(), 256);
  std::string tail(static_cast<std::size_t>(length), '\0');
  in.seekg(-length, std::ios::end).read(tail.data(), length);
  std::string line(split(trim(tail), '\n').back());
  try {
    JsonParser parser;
    if (const auto reports = parser.parse(line).find("all_reports")) return reports->count();
  } catch (const MalformedError&) {
    // A torn line, or the end of a long one: either way the run went on.
  }
  return std::nullopt;
}

}  // namespace fftcheck
