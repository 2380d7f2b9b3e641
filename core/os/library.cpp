// The part of library.hpp that is the same on every platform.
#include "core/os/library.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "core/hash.hpp"

namespace fftcheck::os {
namespace {

// The size and both ends only: some libraries are hundreds of megabytes, and every worker start
// would pay for reading them. The ends hold the symbol and section tables, which follow the code.
std::string file_fingerprint(const std::filesystem::path& file) {
  constexpr std::uintmax_t end_bytes = 1 << 20;
  const auto size = std::filesystem::file_size(file);
  std::string part(std::min(size, end_bytes), '\0');
  std::ifstream in(file, std::ios::binary);
  std::uint64_t hash = size;
  for (const auto offset : {std::uintmax_t{0}, size - part.size()}) {
    in.seekg(static_cast<std::streamoff>(offset));
    in.read(part.data(), static_cast<std::streamsize>(part.size()));
    hash = hash_text(part, hash);
  }
  return "xxh3:" + to_hex(hash);
}

}  // namespace

std::map<std::string, std::string> loaded_build_ids() {
  std::map<std::string, std::string> ids;
  for (const Image& image : loaded_images()) {
    std::string id;
    for (const auto byte : image.build_id) id += fmt::format("{:02x}", byte);
    std::error_code no_file;
    if (id.empty() && std::filesystem::is_regular_file(image.file, no_file)) {
      id = file_fingerprint(image.file);
    }
    if (!id.empty()) ids[image.file.filename().string()] = id;
  }
  return ids;
}

}  // namespace fftcheck::os
