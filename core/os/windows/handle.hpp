// An owned Windows handle, the last error, and text as the wide API takes it.
#pragma once

#include <windows.h>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "core/errors.hpp"
#include "core/os/process.hpp"

namespace fftcheck::os {

class Handle {
 public:
  Handle() = default;
  // Some calls fail with null, and some with INVALID_HANDLE_VALUE.
  explicit Handle(HANDLE handle) : handle_(handle == INVALID_HANDLE_VALUE ? nullptr : handle) {}
  Handle(Handle&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Handle() { close(); }

  HANDLE get() const { return handle_; }
  std::intptr_t number() const { return reinterpret_cast<std::intptr_t>(handle_); }
  explicit operator bool() const { return handle_ != nullptr; }
  void close() {
    if (handle_ != nullptr) ::CloseHandle(std::exchange(handle_, nullptr));
  }

 private:
  HANDLE handle_ = nullptr;
};

inline std::error_code last_error() {
  return {static_cast<int>(::GetLastError()), std::system_category()};
}

inline void require(bool ok, const char* what) {
  if (ok) return;
  const auto error = last_error();
  throw InternalError(std::string("cannot ") + what + ": " + error.message());
}

// False, with the last error set, unless every byte was written.
inline bool write_all(const Handle& handle, std::string_view bytes) {
  for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
    const auto size = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1 << 24));
    if (!::WriteFile(handle.get(), bytes.data(), size, &written, nullptr)) return false;
  }
  return true;
}

inline std::wstring widen(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  wide.resize(::MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

inline std::string narrow(std::wstring_view wide) {
  std::string text(3 * wide.size(), '\0');
  text.resize(::WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                    text.data(), static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

// Null names the program.
inline std::wstring module_file(HMODULE module) {
  std::wstring file(32768, L'\0');
  file.resize(::GetModuleFileNameW(module, file.data(), static_cast<DWORD>(file.size())));
  return file;
}

inline const IMAGE_OPTIONAL_HEADER& module_header(HMODULE module) {
  const auto* base = reinterpret_cast<const char*>(module);
  const auto offset = reinterpret_cast<const IMAGE_DOS_HEADER*>(base)->e_lfanew;
  return reinterpret_cast<const IMAGE_NT_HEADERS*>(base + offset)->OptionalHeader;
}

// The shared window, as either side maps it.
class View {
 public:
  explicit View(const Handle& section)
      : address_(::MapViewOfFile(section.get(), FILE_MAP_WRITE, 0, 0, window_bytes)) {
    require(address_ != nullptr, "map shared memory");
  }
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  ~View() { ::UnmapViewOfFile(address_); }

  std::span<std::byte> bytes() const { return {static_cast<std::byte*>(address_), window_bytes}; }

 private:
  void* address_;
};

}  // namespace fftcheck::os
