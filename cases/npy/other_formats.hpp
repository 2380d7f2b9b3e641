// Files that hold arrays but are not .npy files.
#pragma once

#include <cstddef>
#include <string_view>

namespace fftcheck {

// How much of a file's start is needed to tell its format.
inline constexpr std::size_t format_probe_bytes = 512;

// What a file with this start is, and how to make a .npy file of it.
std::string_view how_to_convert(std::string_view start);

}  // namespace fftcheck
