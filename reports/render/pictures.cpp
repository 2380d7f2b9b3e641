#include "reports/render/pictures.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <fmt/core.h>
#include <stb/stb_easy_font.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "core/errors.hpp"
#include "reports/render/wording.hpp"

namespace fftcheck {
namespace {

using Colour = std::array<std::uint8_t, 3>;

struct Box {
  int x, y, width, height;
};

// Rectangles and ASCII text on a white image, and that image as a PNG.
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

using Align = Canvas::Align;

constexpr int width = 1400, most_height = 1800, margin = 20;
constexpr int side = 320, column_step = 456, first_column = 130;
constexpr int text_height = Canvas::line_height;
constexpr Colour not_finite_colour = {0, 190, 120};

struct Layer {
  const char* name;
  Levels SketchView::*levels;
  Colour colour;
};
constexpr std::array<Layer, 3> layers = {{
    {"expected", &SketchView::expected, {0, 114, 178}},
    {"actual", &SketchView::actual, {60, 60, 60}},
    {"actual - expected", &SketchView::difference, {213, 94, 0}},
}};

// Blue, white and red for signed values; white, orange and black for sizes.
Colour shade(const Levels& levels, std::size_t i) {
  using Ramp = std::array<Colour, 3>;
  constexpr Ramp signs = {{{33, 102, 172}, {247, 247, 247}, {178, 24, 43}}};
  constexpr Ramp sizes = {{{255, 252, 240}, {240, 130, 40}, {40, 10, 50}}};
  const int code = levels.codes[i];
  if (code == Levels::not_finite) return not_finite_colour;
  const Ramp& ramp = levels.floor > 0 ? sizes : signs;
  const int half = code > Levels::middle ? 1 : 0, along = code - half * Levels::middle;
  Colour colour{};
  for (std::size_t k = 0; k < colour.size(); ++k) {
    colour[k] = static_cast<std::uint8_t>(ramp[half][k] + (ramp[half + 1][k] - ramp[half][k]) *
                                                              along / Levels::middle);
  }
  return colour;
}

// Where cell `i` starts within `pixels`.
int edge(std::int64_t i, const Stretch& stretch, int pixels) {
  return static_cast<int>(i * pixels / stretch.cells);
}

Box panel(int column, int y, int height) {
  return {first_column + column * column_step, y + text_height, side, height};
}

void frame(Canvas& canvas, Box box, std::string_view title, const Stretch& columns,
           std::string_view across) {
  canvas.outline(box);
  canvas.text(box.x, box.y - text_height, title);
  const int below = box.y + box.height + 8;
  canvas.text(box.x, below, std::to_string(columns.first));
  canvas.text(box.x + box.width / 2, below, across, Align::centre);
  canvas.text(box.x + box.width, below, std::to_string(columns.first + columns.length - 1),
              Align::right);
}

void label_left(Canvas& canvas, Box box, std::string_view top, std::string_view middle,
                std::string_view bottom) {
  canvas.text(box.x - 8, box.y, top, Align::right);
  canvas.text(box.x - 8, box.y + box.height / 2 - 8, middle, Align::right);
  canvas.text(box.x - 8, box.y + box.height - 16, bottom, Align::right);
}

std::string axis_name(const Stretch& stretch) { return fmt::format("axis {}", stretch.axis); }

void draw_image(Canvas& canvas, Box box, std::string_view title, const SketchView& view,
                const Levels& levels) {
  const Stretch &rows = view.rows, &columns = view.columns;
  for (std::int64_t i = 0; i < std::ssize(levels.codes); ++i) {
    const int x = edge(i % columns.cells, columns, box.width);
    const int y = edge(i / columns.cells, rows, box.height);
    canvas.fill(
        {box.x + x, box.y + y, box.width - x, edge(i / columns.cells + 1, rows, box.height) - y},
        shade(levels, i));
  }
  frame(canvas, box, title, columns, axis_name(columns));
  label_left(canvas, box, std::to_string(rows.first), axis_name(rows),
             std::to_string(rows.first + rows.length - 1));
  canvas.text(box.x, box.y + box.height + 8 + text_height,
              levels.floor > 0
                  ? fmt::format("white {:.2g}, black {:.2g}", levels.floor, levels.peak)
                  : fmt::format("blue {:.3g}, red {:.3g}", -levels.peak, levels.peak));
}

// Each cell covers the heights between two shares of the box, and reaches to its neighbour.
void draw_band(Canvas& canvas, Box box, const Stretch& columns, Colour colour,
               const std::vector<std::pair<double, double>>& cells) {
  const auto y_of = [&](double share) {
    return box.y + static_cast<int>((1 - std::clamp(share, 0.0, 1.0)) * (box.height - 2));
  };
  std::optional<int> last;
  for (std::int64_t i = 0; i < std::ssize(cells); ++i) {
    const int x = box.x + edge(i, columns, box.width);
    const int across = std::max(2, box.x + edge(i + 1, columns, box.width) - x);
    if (std::isnan(cells[i].first + cells[i].second)) {
      canvas.fill({x, box.y, across, box.height}, not_finite_colour);
      continue;
    }
    const int top = y_of(cells[i].second), bottom = y_of(cells[i].first);
    canvas.fill({x, top, across, bottom - top + 2}, colour);
    if (last) canvas.fill({x, std::min(*last, top), 1, std::abs(*last - top)}, colour);
    last = top;
  }
}

void draw_line(Canvas& canvas, Box box, const Layer& layer, const SketchView& view) {
  const Levels& levels = view.*layer.levels;
  const double peak = levels.peak > 0 ? levels.peak : 1;
  std::vector<std::pair<double, double>> cells;
  for (std::size_t i = 0; i < levels.codes.size(); i += 2)
    cells.emplace_back((1 + levels[i] / peak) / 2, (1 + levels[i + 1] / peak) / 2);
  draw_band(canvas, box, view.columns, layer.colour, cells);
  frame(canvas, box, layer.name, view.columns, axis_name(view.columns));
  label_left(canvas, box, fmt::format("{:.2g}", peak), "0", fmt::format("{:.2g}", -peak));
}

// All three layers share one logarithmic scale.
void draw_radial(Canvas& canvas, Box box, const Layer& layer, const SketchView& view) {
  const double top = std::max({view.expected.peak, view.actual.peak, view.difference.peak, 1e-280});
  double bottom = top / 10;
  for (const Layer& each : layers)
    if (const double floor = (view.*each.levels).floor; floor > 0) bottom = std::min(bottom, floor);
  const Levels& levels = view.*layer.levels;
  std::vector<std::pair<double, double>> cells;
  for (std::size_t i = 0; i < levels.codes.size(); ++i) {
    const double share =
        levels[i] > 0 ? std::log(levels[i] / bottom) / std::log(top / bottom) : 0.0;
    cells.emplace_back(share, share);
  }
  draw_band(canvas, box, view.columns, layer.colour, cells);
  frame(canvas, box, layer.name, view.columns, "radius");
  label_left(canvas, box, fmt::format("{:.0e}", top), "log", fmt::format("{:.0e}", bottom));
}

void draw_profile(Canvas& canvas, Box box, const AxisProfile& profile) {
  std::vector<std::pair<double, double>> cells;
  for (std::size_t i = 0; i < profile.shares.codes.size(); ++i)
    cells.emplace_back(0, profile.shares[i]);
  draw_band(canvas, box, profile.frequencies, layers.back().colour, cells);
  frame(canvas, box, axis_name(profile.frequencies), profile.frequencies, "frequency");
  label_left(canvas, box, "100%", "", "0");
}

// Draws a caption and, below it, a panel for each layer. Returns where the next row starts.
template <class Draw>
int draw_row(Canvas& canvas, int y, const std::string& caption, int height, const Draw& draw) {
  y = canvas.paragraph(margin, y + text_height, caption) + 8;
  for (int column = 0; column < 3; ++column) draw(panel(column, y, height), column);
  return y + height + 2 * text_height + 8;
}

std::string values_picture(const Result& result, const Sketch& sketch) {
  Canvas canvas(width, most_height);
  int y = canvas.paragraph(margin, margin, shortened(result.name, 300));
  for (const auto& error : error_lines(result)) y = canvas.paragraph(margin, y, error);
  const auto& codes = sketch.line.actual.codes;
  if (std::find(codes.begin(), codes.end(), Levels::not_finite) != codes.end())
    y = canvas.paragraph(margin, y, "Green marks NaN, infinity, or what was never written.");
  if (sketch.slice) {
    const SketchView& slice = *sketch.slice;
    y = text_height +
        draw_row(canvas, y, "Around the worst element: " + elements_shown(sketch, slice, true),
                 side, [&](Box box, int k) {
                   draw_image(canvas, box, layers[k].name, slice, slice.*layers[k].levels);
                 });
  }
  y = draw_row(canvas, y,
               "Through the worst element: " + elements_shown(sketch, sketch.line, false), 200,
               [&](Box box, int k) { draw_line(canvas, box, layers[k], sketch.line); });
  return canvas.png(y + margin);
}

std::string spectrum_picture(const Result& result, const Sketch& sketch, const SketchView& radial) {
  Canvas canvas(width, most_height);
  int y = canvas.paragraph(margin, margin, shortened(result.name, 300));
  y = canvas.paragraph(margin, y, where_in_spectrum(sketch) + ".");
  y = draw_row(canvas, y, "Radial spectrum: RMS amplitude by the length of the frequency vector",
               260, [&](Box box, int k) { draw_radial(canvas, box, layers[k], radial); });
  if (sketch.profiles.size() > 1) {
    const std::size_t first = std::max<std::size_t>(sketch.profiles.size(), 3) - 3;
    y = draw_row(canvas, y, "Share of the error's energy at each frequency of an axis", 160,
                 [&](Box box, int k) {
                   if (first + k < sketch.profiles.size())
                     draw_profile(canvas, box, sketch.profiles[first + k]);
                 });
  }
  return canvas.png(y + margin);
}

}  // namespace

std::vector<std::pair<std::string, std::string>> sketch_pictures(const Result& result) {
  std::vector<std::pair<std::string, std::string>> pictures;
  if (!result.sketch) return pictures;
  const Sketch& sketch = *result.sketch;
  pictures.emplace_back("values.png", values_picture(result, sketch));
  if (sketch.radial)
    pictures.emplace_back("spectrum.png", spectrum_picture(result, sketch, *sketch.radial));
  return pictures;
}

}  // namespace fftcheck
