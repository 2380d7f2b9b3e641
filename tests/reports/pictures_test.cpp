// A sketch's way through JSON, and its PNG files.
#include "reports/render/pictures.hpp"

#include <gmock/gmock.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#include <stb/stb_image.h>

#include "reports/json/value.hpp"
#include "reports/render/wording.hpp"
#include "reports/store/result_json.hpp"

namespace fftcheck {
namespace {

// A 2x2 output whose last element is a NaN.
Sketch small_sketch() {
  const Levels right{1, 0, {0, 127, 200, 254}}, spoiled{1, 0, {0, 127, 200, Levels::not_finite}};
  const Stretch rows{0, 0, 2, 2}, columns{1, 0, 2, 2};
  Sketch sketch{0, {2, 2}};
  sketch.worst = {{{1, 1}, {0.1234567890123}, {std::nan("")}}};
  sketch.line = {{}, columns, right, spoiled, spoiled};
  sketch.slice = {rows, columns, right, spoiled, spoiled};
  const Levels spectrum{10, 0.1, {1, 254}};
  sketch.radial = {{}, columns, spectrum, spectrum, spectrum};
  sketch.profiles = {{columns, {1, 0, {127, 254}}, 1, 1, true}};
  return sketch;
}

std::string json_of(const Sketch& sketch) {
  std::string json;
  JsonWriter out(json);
  write_sketch(out, sketch);
  return json;
}

Sketch parsed(std::string json) { return read_sketch(JsonParser().parse(json)); }

TEST(Base64, MatchesTheStandardsExamples) {
  const std::vector<std::uint8_t> foob = {'f', 'o', 'o', 'b'};
  EXPECT_EQ(to_base64(foob), "Zm9vYg==");
  EXPECT_EQ(from_base64("Zm9vYg=="), foob);
  EXPECT_EQ(from_base64("Zm 9v"), std::nullopt);
}

TEST(SketchJson, KeepsEverything) {
  const std::string json = json_of(small_sketch());
  EXPECT_THAT(json, testing::HasSubstr(R"("expected":[0.1234567890123],"actual":[null])"));
  EXPECT_EQ(json_of(parsed(json)), json);
}

TEST(SketchJson, RefusesPartsThatDoNotFit) {
  Sketch short_of_codes = small_sketch(), no_such_axis = small_sketch(), no_worst = small_sketch();
  short_of_codes.line.actual.codes.pop_back();
  no_such_axis.line.columns.axis = 2;
  no_worst.worst.clear();
  for (const Sketch& sketch : {short_of_codes, no_such_axis, no_worst})
    EXPECT_THROW(parsed(json_of(sketch)), MalformedError);
}

TEST(SketchWords, NameThePlace) {
  const Sketch sketch = small_sketch();
  EXPECT_EQ(elements_shown(sketch, sketch.line, false), "output[1, 0..1]");
  EXPECT_EQ(where_in_spectrum(sketch),
            "100% of the error's energy is at frequency 1 of axis 1, the last axis's Nyquist line");
}

int green_pixels(const std::string& png) {
  int width = 0, height = 0, channels = 0, green = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.data()),
                            static_cast<int>(png.size()), &width, &height, &channels, 3),
      stbi_image_free);
  if (!pixels) return -1;
  for (int i = 0; i < 3 * width * height; i += 3)
    green += pixels.get()[i] == 0 && pixels.get()[i + 1] == 190 ? 1 : 0;
  return green;
}

TEST(Pictures, ArePngFilesThatMarkNans) {
  Result result{"dct2/f32/2x2\n\xff"};
  EXPECT_TRUE(sketch_pictures(result).empty());
  result.sketch = std::make_shared<Sketch>(small_sketch());
  const auto pictures = sketch_pictures(result);
  ASSERT_EQ(pictures.size(), 2U);
  EXPECT_EQ(pictures[0].first, "values.png");
  EXPECT_GT(green_pixels(pictures[0].second), 2 * 160 * 160);
  EXPECT_EQ(pictures[1].first, "spectrum.png");
  EXPECT_EQ(green_pixels(pictures[1].second), 0);
}

}  // namespace
}  // namespace fftcheck
