// Rectangles and ASCII text on a white image, and that image as a PNG.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fftcheck {

using Colour = std::array<std::uint8_t, 3>;

struct Box {
  int x, y, width, height;
};

class Canvas {
 public:
  static constexpr int line_height = 26;
  enum class Align { left, centre, right };

  Canvas(int width, int height);

  // What falls outside the image is left out.
  void fill(Box box, Colour colour);
  void outline(Box box);
  void text(int x, int y, std::string_view words, Align align = Align::left);
  // Wraps at the right margin, and returns where the next line would start.
  int paragraph(int x, int y, std::string_view words);

  // Of the rows above `height`.
  std::string png(int height) const;

 private:
  int width_, height_;
  std::vector<Colour> pixels_;
};

}  // namespace fftcheck
