// The files of a bundle, as a folder or a zip archive, and the way back to its report.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/os/files.hpp"
#include "harness/repro/program.hpp"

namespace fftcheck::repro {

// A set of files as a folder or a zip archive.
struct File {
  std::string name;  // relative, with '/'
  std::string bytes;
};

bool is_zip(const std::filesystem::path& path);

// Throws UsageError unless `out` is free: absent, or for a folder, empty.
void require_free(const std::filesystem::path& out);

// Never replaces anything, and leaves none of the files behind if it fails.
void write_files(const std::filesystem::path& out, const std::vector<File>& files);

// Nothing if the archive lacks the file. Throws UsageError if either is damaged, or the file is
// larger than `max_bytes`.
std::optional<std::string> read_from_zip(const std::filesystem::path& zip, const std::string& name,
                                         std::size_t max_bytes);

inline constexpr int bundle_version = 1;

struct Evidence;

// The manifest comes last, so a folder that has it is complete.
std::vector<File> bundle_files(const Reproduction& reproduction, const Program& program,
                               const Evidence& evidence);

// Gives open_reports() a path for a bundle, zipped or not. Any other path passes through.
class ReportSource {
 public:
  // Throws UsageError for a damaged or newer bundle.
  explicit ReportSource(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::optional<os::TemporaryFolder> unpacked_;
};

// ISSUE.md: the text to paste into a tracker.
//
// `files` are the names of the bundle's other files.
std::string write_issue(const Reproduction& reproduction, const Program& program,
                        const Evidence& evidence, const std::vector<std::string>& files);

}  // namespace fftcheck::repro
