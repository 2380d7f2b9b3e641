// The program and libraries in this process, as each platform's loader lists them.
#pragma once

#include <filesystem>
#include <vector>

namespace fftcheck::os {

struct Image {
  std::filesystem::path file;
  std::vector<unsigned char> build_id;  // empty if the linker left none
};

std::vector<Image> loaded_images();

}  // namespace fftcheck::os
