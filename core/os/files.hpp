// Files that survive a crash. Failing to read or create one is a UsageError, since the user chose
// the path; failing to write, or a full disk, is an InternalError.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace fftcheck::os {

// Opened in binary mode.
std::ifstream open_to_read(const std::filesystem::path& file);
std::string read_file(const std::filesystem::path& file, std::size_t max_bytes);

// Creates the folder and its parents if need be.
void make_folder(const std::filesystem::path& folder);

// An unbuffered file that only grows.
class AppendFile {
 public:
  // Creates the file, or cuts an existing one to `keep_bytes`.
  AppendFile(const std::filesystem::path& file, std::uint64_t keep_bytes);
  ~AppendFile();

  void append(std::string_view bytes);
  // Returns once the file and its name are on the disk. May run beside append().
  void sync();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Appears under its name whole, on commit(), or not at all. A device or a pipe is written directly.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path file);
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

 private:
  std::filesystem::path file_;
  std::filesystem::path partial_;  // empty when writing directly
  std::unique_ptr<AppendFile> out_;
  std::string buffer_;
};

void write_file(const std::filesystem::path& file, std::string_view bytes);

// One process at a time holds a folder. The lock ends with the process, however that ends.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A new private folder in the system's temporary one, removed with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// Makes a rename or a new name in `folder` durable.
void sync_folder(const std::filesystem::path& folder);

[[noreturn]] void throw_cannot_create(const std::filesystem::path& path, std::error_code error);

// Messages that each platform's files share.
[[noreturn]] inline void throw_cannot_write(const std::filesystem::path& file,
                                            std::error_code error) {
  throw InternalError("cannot write " + in_quotes(file.string()) + ": " + error.message());
}

[[noreturn]] inline void throw_folder_in_use(const std::filesystem::path& folder) {
  throw UsageError("another fftcheck is using " + in_quotes(folder.string()) +
                   "; wait for it, or choose another --out");
}

}  // namespace fftcheck::os
