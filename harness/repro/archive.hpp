// A set of files as a folder or a zip archive.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace fftcheck::repro {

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

}  // namespace fftcheck::repro
