#include "core/os/library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <span>

#include "core/hash.hpp"
#include "core/os/system.hpp"

namespace fftcheck::os {
namespace {

std::string linker_build_id(const dl_phdr_info& object) {
  for (const auto& segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    const auto* notes = reinterpret_cast<const unsigned char*>(object.dlpi_addr + segment.p_vaddr);
    const auto padded = [](std::size_t size) { return (size + 3) / 4 * 4; };
    for (std::size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment.p_memsz;) {
      ElfW(Nhdr) note{};
      std::memcpy(&note, notes + at, sizeof note);
      const std::size_t start = at + sizeof note + padded(note.n_namesz);
      at = start + padded(note.n_descsz);
      if (note.n_type != NT_GNU_BUILD_ID || at > segment.p_memsz) continue;
      std::string id;
      for (const auto byte : std::span(notes + start, note.n_descsz)) {
        id += fmt::format("{:02x}", byte);
      }
      return id;
    }
  }
  return "";
}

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

std::optional<SharedLibrary> SharedLibrary::open(const std::vector<std::string>& names,
                                                 std::string& error) {
  error.clear();
  for (const auto& name : names) {
    if (void* handle = ::dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) return SharedLibrary(handle);
    if (error.empty()) error = ::dlerror();
  }
  return std::nullopt;
}

void* SharedLibrary::address_of(const char* symbol) const { return ::dlsym(handle_, symbol); }

std::map<std::string, std::string> loaded_build_ids() {
  std::vector<std::pair<std::string, std::string>> objects;
  ::dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* found) {
        static_cast<decltype(objects)*>(found)->emplace_back(object->dlpi_name,
                                                             linker_build_id(*object));
        return 0;
      },
      &objects);
  std::map<std::string, std::string> ids;
  for (const auto& [name, id] : objects) {
    std::error_code no_file;
    const auto file = name.empty() ? executable_path() : std::filesystem::canonical(name, no_file);
    if (!no_file) ids[file.filename().string()] = id.empty() ? file_fingerprint(file) : id;
  }
  return ids;
}

}  // namespace fftcheck::os
