// Loaded ELF objects and their build IDs.
#include <link.h>

#include <cstring>
#include <span>

#include "core/os/library.hpp"
#include "core/os/system.hpp"

namespace fftcheck::os {
namespace {

std::vector<unsigned char> linker_build_id(const dl_phdr_info& object) {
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
      return {notes + start, notes + start + note.n_descsz};
    }
  }
  return {};
}

}  // namespace

std::vector<Image> loaded_images() {
  std::vector<Image> listed, images;
  ::dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* found) {
        static_cast<decltype(listed)*>(found)->push_back(
            {object->dlpi_name, linker_build_id(*object)});
        return 0;
      },
      &listed);
  for (const auto& [name, id] : listed) {
    std::error_code no_file;
    const auto file = name.empty() ? executable_path() : std::filesystem::canonical(name, no_file);
    if (!no_file) images.push_back({file, id});
  }
  return images;
}

}  // namespace fftcheck::os
