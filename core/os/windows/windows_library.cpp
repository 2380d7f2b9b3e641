// DLLs: loading one, and listing those that are loaded.
#include "core/os/library.hpp"
#include "core/os/windows/handle.hpp"

// After windows.h, which it needs.
#include <psapi.h>

#include <cstring>
#include <span>

namespace fftcheck::os {
namespace {

// The GUID and age that tie an image to its debugging symbols.
std::vector<unsigned char> code_view_id(HMODULE module) {
  const auto* base = reinterpret_cast<const unsigned char*>(module);
  const auto& table = module_header(module).DataDirectory[IMAGE_DIRECTORY_ENTRY_DEBUG];
  const auto* entries = reinterpret_cast<const IMAGE_DEBUG_DIRECTORY*>(base + table.VirtualAddress);
  for (const auto& entry : std::span(entries, table.Size / sizeof *entries)) {
    const unsigned char* record = base + entry.AddressOfRawData;
    if (entry.Type == IMAGE_DEBUG_TYPE_CODEVIEW && entry.AddressOfRawData != 0 &&
        entry.SizeOfData >= 24 && std::memcmp(record, "RSDS", 4) == 0) {
      return {record + 4, record + 24};
    }
  }
  return {};
}

}  // namespace

std::optional<SharedLibrary> SharedLibrary::open(const std::vector<std::string>& names,
                                                 std::string& error) {
  error.clear();
  for (const auto& name : names) {
    const auto file = std::filesystem::path(widen(name)).make_preferred();
    // A library named by its path finds the ones it needs beside it.
    const DWORD flags = file.is_absolute() ? LOAD_WITH_ALTERED_SEARCH_PATH : 0;
    if (HMODULE module = ::LoadLibraryExW(file.c_str(), nullptr, flags)) {
      return SharedLibrary(module);
    }
    const auto why = last_error();
    if (error.empty()) error = name + ": " + why.message();
  }
  return std::nullopt;
}

void* SharedLibrary::address_of(const char* symbol) const {
  return reinterpret_cast<void*>(::GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

std::vector<Image> loaded_images() {
  std::vector<HMODULE> modules(4096);
  DWORD bytes = 0;
  require(::K32EnumProcessModules(::GetCurrentProcess(), modules.data(),
                                  static_cast<DWORD>(std::span(modules).size_bytes()), &bytes),
          "list the loaded libraries");
  modules.resize(std::min(modules.size(), bytes / sizeof(HMODULE)));
  std::vector<Image> images;
  for (HMODULE listed : modules) {
    // Held while it is read, since a driver's thread may unload it.
    HMODULE module = nullptr;
    if (!::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                              reinterpret_cast<LPCWSTR>(listed), &module)) {
      continue;
    }
    images.push_back({module_file(module), code_view_id(module)});
    ::FreeLibrary(module);
  }
  return images;
}

}  // namespace fftcheck::os
