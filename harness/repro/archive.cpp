#include "harness/repro/archive.hpp"

#include <fmt/core.h>
#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <cerrno>
#include <cstdio>
#include <memory>

#include "core/errors.hpp"
#include "core/os/files.hpp"
#include "core/os/system.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace fftcheck::repro {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_taken(const fs::path& out) {
  throw UsageError(fmt::format("{} already exists, and is left as it is; choose another --out",
                               in_quotes(out.string())));
}

// Makes an empty file, unless another process has made one since require_free().
void claim(const fs::path& file) {
  if (file.has_parent_path()) os::make_folder(file.parent_path());
  std::FILE* created = std::fopen(file.string().c_str(), "wbx");
  if (created == nullptr && errno == EEXIST) throw_taken(file);
  if (created == nullptr) os::throw_cannot_create(file, {errno, std::generic_category()});
  std::fclose(created);
}

zip_fileinfo dated_now() {
  const std::string now = utc_now();
  const auto field = [&](std::size_t at, std::size_t digits) {
    return static_cast<unsigned short>(parse_integer(now.substr(at, digits)).value_or(1));
  };
  zip_fileinfo info{};
  info.tmz_date = {field(17, 2), field(14, 2), field(11, 2), field(8, 2), field(5, 2), field(0, 4)};
  --info.tmz_date.tm_mon;
  return info;
}

void write_zip(const fs::path& out, const std::vector<File>& files) {
  const auto check = [&](bool good) {
    if (good) return;
    throw InternalError(fmt::format("cannot write {}: {}", in_quotes(out.string()),
                                    std::generic_category().message(errno)));
  };
  const auto close = [](zipFile zip) { return zipClose(zip, nullptr); };
  std::unique_ptr<void, decltype(close)> zip(zipOpen64(out.string().c_str(), APPEND_STATUS_CREATE),
                                             close);
  check(zip != nullptr);
  const zip_fileinfo info = dated_now();
  for (const auto& [name, bytes] : files) {
    os::throw_if_interrupted();
    check(zipOpenNewFileInZip(zip.get(), name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr,
                              Z_DEFLATED, Z_DEFAULT_COMPRESSION) == ZIP_OK);
    check(zipWriteInFileInZip(zip.get(), bytes.data(), static_cast<unsigned>(bytes.size())) ==
          ZIP_OK);
    check(zipCloseFileInZip(zip.get()) == ZIP_OK);
  }
  check(close(zip.release()) == ZIP_OK);
}

}  // namespace

bool is_zip(const fs::path& path) { return lower(path.extension().string()) == ".zip"; }

void require_free(const fs::path& out) {
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(out, ignored))) return;
  if (is_zip(out) || !fs::is_directory(out, ignored) || !fs::is_empty(out, ignored))
    throw_taken(out);
}

void write_files(const fs::path& out, const std::vector<File>& files) {
  require_free(out);
  std::vector<fs::path> made;
  const auto make = [&](const fs::path& file) {
    claim(file);
    made.push_back(file);
    return file;
  };
  try {
    if (is_zip(out)) return write_zip(make(out), files);
    for (const auto& [name, bytes] : files) {
      os::throw_if_interrupted();
      os::write_file(make(out / name), bytes);
    }
  } catch (...) {
    std::error_code ignored;
    for (const auto& file : made) fs::remove(file, ignored);
    // Only an empty folder goes.
    for (const auto& file : files)
      if (fs::path(file.name).has_parent_path())
        fs::remove((out / file.name).parent_path(), ignored);
    throw;
  }
}

std::optional<std::string> read_from_zip(const fs::path& zip, const std::string& name,
                                         std::size_t max_bytes) {
  const auto check = [&](bool good) {
    if (good) return;
    throw UsageError(fmt::format("{} is damaged or is not a zip archive; get the bundle again",
                                 in_quotes(zip.string())));
  };
  const std::unique_ptr<void, decltype(&unzClose)> archive(unzOpen64(zip.string().c_str()),
                                                           unzClose);
  check(archive != nullptr);
  if (unzLocateFile(archive.get(), name.c_str(), 1) != UNZ_OK) return std::nullopt;
  unz_file_info64 info{};
  check(unzGetCurrentFileInfo64(archive.get(), &info, nullptr, 0, nullptr, 0, nullptr, 0) ==
        UNZ_OK);
  if (info.uncompressed_size > max_bytes) {
    throw UsageError(fmt::format("{} in {} is larger than {}, which no bundle's is", name,
                                 in_quotes(zip.string()),
                                 format_bytes(static_cast<double>(max_bytes))));
  }
  std::string bytes(info.uncompressed_size, '\0');
  check(unzOpenCurrentFile(archive.get()) == UNZ_OK);
  check(unzReadCurrentFile(archive.get(), bytes.data(), static_cast<unsigned>(bytes.size())) ==
        std::ssize(bytes));
  check(unzCloseCurrentFile(archive.get()) == UNZ_OK);  // compares the checksum
  return bytes;
}

}  // namespace fftcheck::repro
