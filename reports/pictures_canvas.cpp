#include "reports/pictures_canvas.hpp"

#include <algorithm>

#include "core/errors.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb/stb_easy_font.h>
#include <stb/stb_image_write.h>

namespace fftcheck {
namespace {

constexpr int zoom = 2;

struct Vertex {
  float x, y, z;
  std::array<std::uint8_t, 4> colour;
};

// The font indexes its table with any byte it is given.
std::string ascii(std::string_view words) {
  std::string text(words);
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return text;
}

int width_of(std::string_view words) { return zoom * stb_easy_font_width(ascii(words).data()); }

}  // namespace

Canvas::Canvas(int width, int height)
    : width_(width),
      height_(height),
      pixels_(static_cast<std::size_t>(width) * height, Colour{255, 255, 255}) {}

void Canvas::fill(Box box, Colour colour) {
  for (int y = std::max(box.y, 0); y < std::min(box.y + box.height, height_); ++y) {
    for (int x = std::max(box.x, 0); x < std::min(box.x + box.width, width_); ++x)
      pixels_[static_cast<std::size_t>(y) * width_ + x] = colour;
  }
}

void Canvas::outline(Box box) {
  constexpr Colour grey = {150, 156, 166};
  for (const int y : {box.y - 1, box.y + box.height}) fill({box.x - 1, y, box.width + 2, 1}, grey);
  for (const int x : {box.x - 1, box.x + box.width}) fill({x, box.y, 1, box.height}, grey);
}

void Canvas::text(int x, int y, std::string_view words, Align align) {
  constexpr Colour ink = {30, 36, 46};
  if (align != Align::left) x -= width_of(words) / (align == Align::centre ? 2 : 1);
  std::vector<Vertex> corners(64 * words.size());
  const std::size_t strokes =
      stb_easy_font_print(0, 0, ascii(words).data(), nullptr, corners.data(),
                          static_cast<int>(corners.size() * sizeof(Vertex)));
  const auto scaled = [](float length) { return zoom * static_cast<int>(length); };
  for (std::size_t i = 0; i < strokes; ++i) {
    const Vertex &from = corners[4 * i], &to = corners[4 * i + 2];
    fill({x + scaled(from.x), y + scaled(from.y), scaled(to.x - from.x), scaled(to.y - from.y)},
         ink);
  }
}

int Canvas::paragraph(int x, int y, std::string_view words) {
  constexpr std::size_t most_letters = 300;
  for (; !words.empty(); y += line_height) {
    std::size_t length = std::min(words.size(), most_letters);
    while (length > 1 && width_of(words.substr(0, length)) > width_ - 2 * x) --length;
    const std::size_t gap = words.find_last_of(" /", length - 1);
    if (length < words.size() && gap != std::string_view::npos) length = gap + 1;
    text(x, y, words.substr(0, length));
    words.remove_prefix(length);
  }
  return y;
}

std::string Canvas::png(int height) const {
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &bytes, width_, std::min(height, height_), 3, pixels_.data(),
                             0) == 0)
    throw InternalError("a picture could not be encoded");
  return bytes;
}

}  // namespace fftcheck
