// The start of a .npy file: a magic string, a version, and a Python dictionary.
#pragma once

#include <cstdint>
#include <istream>
#include <string_view>

#include "cases/npy/npy.hpp"

namespace fftcheck {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

// Leaves `in` at the data. A UsageError does not name the file.
NpyHeader read_header_from(std::istream& in, std::uint64_t file_bytes);

}  // namespace fftcheck
