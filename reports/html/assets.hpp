// The files of page/, which Embed.cmake compiles into the program.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace fftcheck {

// page.html with its styles and scripts in place, on either side of the data.
std::string_view page_head();
std::string_view page_tail();

std::array<std::uint8_t, 32> page_script_sha256();

}  // namespace fftcheck
