// The part of files.hpp that is the same on every platform.
#include "core/os/files.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <random>

#include "core/units.hpp"

namespace fftcheck::os {

namespace fs = std::filesystem;

std::ifstream open_to_read(const fs::path& file) {
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) {
    throw UsageError(fmt::format("{} is a folder; name a file", in_quotes(file.string())));
  }
  std::ifstream in(file, std::ios::binary);
  if (!in) {
    throw UsageError(fmt::format("cannot read {}: {}", in_quotes(file.string()),
                                 std::generic_category().message(errno)));
  }
  return in;
}

std::string read_file(const fs::path& file, std::size_t max_bytes) {
  auto in = open_to_read(file);
  std::error_code no_size;
  const auto size = fs::file_size(file, no_size);
  bool too_long = !no_size && size > max_bytes;
  std::string text;
  if (!no_size && !too_long) text.reserve(size);
  std::array<char, 16384> chunk{};
  while (!too_long && in.read(chunk.data(), chunk.size()).gcount() > 0) {
    text.append(chunk.data(), static_cast<std::size_t>(in.gcount()));
    too_long = text.size() > max_bytes;
  }
  if (too_long) {
    throw UsageError(fmt::format("{} is larger than the limit of {}; is it the right file?",
                                 in_quotes(file.string()),
                                 format_bytes(static_cast<double>(max_bytes))));
  }
  return text;
}

void throw_cannot_create(const fs::path& path, std::error_code error) {
  const auto message =
      fmt::format("cannot write {}: {}", in_quotes(path.string()), error.message());
  if (error == std::errc::no_space_on_device) throw InternalError(message);
  throw UsageError(message + "; choose a place that you can write to");
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw_cannot_create(folder, error);
}

AtomicFile::AtomicFile(fs::path file) : file_(std::move(file)) {
  std::error_code ignored;
  const auto status = fs::symlink_status(file_, ignored);
  if (fs::is_directory(file_, ignored)) {
    throw_cannot_create(file_, std::make_error_code(std::errc::is_a_directory));
  }
  if (!fs::exists(status) || fs::is_regular_file(status)) partial_ = fs::path(file_) += ".partial";
  out_ = std::make_unique<AppendFile>(partial_.empty() ? file_ : partial_, 0);
}

AtomicFile::~AtomicFile() {
  out_.reset();
  std::error_code ignored;
  if (!partial_.empty()) fs::remove(partial_, ignored);
}

void AtomicFile::write(std::string_view bytes) {
  buffer_ += bytes;
  if (buffer_.size() < 1 << 20) return;
  out_->append(buffer_);
  buffer_.clear();
}

void AtomicFile::commit() {
  out_->append(buffer_);
  if (partial_.empty()) return;
  out_->sync();
  out_.reset();
  std::error_code error;
  fs::rename(partial_, file_, error);
  if (error) throw_cannot_create(file_, error);
  partial_.clear();
  sync_folder(fs::absolute(file_).parent_path());
}

void write_file(const fs::path& file, std::string_view bytes) {
  AtomicFile out(file);
  out.write(bytes);
  out.commit();
}

TemporaryFolder::TemporaryFolder() {
  std::random_device random;
  do {
    path_ = fs::temp_directory_path() / fmt::format("fftcheck-{:08x}{:08x}", random(), random());
  } while (!fs::create_directory(path_));
  fs::permissions(path_, fs::perms::owner_all);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace fftcheck::os
