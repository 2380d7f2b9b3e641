// Loaded Mach-O images and their UUIDs.
#include <mach-o/dyld.h>
#include <mach-o/loader.h>

#include <iterator>

#include "core/os/library.hpp"

namespace fftcheck::os {
namespace {

std::vector<unsigned char> uuid_of(const mach_header_64* header) {
  const auto* at = reinterpret_cast<const unsigned char*>(header + 1);
  for (std::uint32_t i = 0; i < header->ncmds; ++i) {
    const auto* command = reinterpret_cast<const load_command*>(at);
    if (command->cmd == LC_UUID) {
      const auto& uuid = reinterpret_cast<const uuid_command*>(at)->uuid;
      return {std::begin(uuid), std::end(uuid)};
    }
    at += command->cmdsize;
  }
  return {};
}

}  // namespace

std::vector<Image> loaded_images() {
  std::vector<Image> images;
  for (std::uint32_t i = 0; i < _dyld_image_count(); ++i) {
    const char* name = _dyld_get_image_name(i);
    const auto* header = reinterpret_cast<const mach_header_64*>(_dyld_get_image_header(i));
    if (name == nullptr || header == nullptr) continue;
    // The system's own libraries are in a shared cache, and have no file.
    std::error_code no_file;
    const auto file = std::filesystem::canonical(name, no_file);
    images.push_back({no_file ? std::filesystem::path(name) : file, uuid_of(header)});
  }
  return images;
}

}  // namespace fftcheck::os
