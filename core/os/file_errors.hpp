// Messages that each platform's files share.
#pragma once

#include <filesystem>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace fftcheck::os {

[[noreturn]] inline void throw_cannot_write(const std::filesystem::path& file,
                                            std::error_code error) {
  throw InternalError("cannot write " + in_quotes(file.string()) + ": " + error.message());
}

[[noreturn]] inline void throw_folder_in_use(const std::filesystem::path& folder) {
  throw UsageError("another fftcheck is using " + in_quotes(folder.string()) +
                   "; wait for it, or choose another --out");
}

}  // namespace fftcheck::os
