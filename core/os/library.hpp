// Shared libraries: loading one at run time, and naming those that are loaded.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace fftcheck::os {

// Stays loaded until the process ends: GPU libraries do not survive being unloaded.
class SharedLibrary {
 public:
  // The first of `names` that loads. If none does, `error` says why.
  static std::optional<SharedLibrary> open(const std::vector<std::string>& names,
                                           std::string& error);

  // Null if there is no such symbol.
  template <class Function>
  Function* find(const char* symbol) const {
    return reinterpret_cast<Function*>(address_of(symbol));
  }

 private:
  explicit SharedLibrary(void* handle) : handle_(handle) {}
  void* address_of(const char* symbol) const;

  void* handle_;
};

// The file name and build ID of this program and of each library in it. Where the linker left no
// ID, a hash of the file stands in.
std::map<std::string, std::string> loaded_build_ids();

// The program and libraries in this process, as each platform's loader lists them.
struct Image {
  std::filesystem::path file;
  std::vector<unsigned char> build_id;  // empty if the linker left none
};

std::vector<Image> loaded_images();

}  // namespace fftcheck::os
