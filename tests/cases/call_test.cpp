// Calls on arrays: their names, their layouts and their input.
#include "cases/call.hpp"

#include <gtest/gtest.h>

#include "cases/input/generator.hpp"
#include "cases/options/name.hpp"
#include "cases/options/table.hpp"
#include "cases/suite/suite.hpp"
#include "tests/refusal.hpp"

namespace fftcheck {
namespace {

std::string respelt(std::string_view name) { return case_name(parse_case(name)); }

TEST(CallNames, KeepTheAxesAsTheyWereWritten) {
  for (const char* name :
       {"r2c/f64/3x2/array=3x2/axes=1,0", "r2c/f32/16/array=0x2x16",
        "c2c/f32/5x5x5x5/array=5x5x5x5x5/compiled", "dct3/f32/12x7/array=5x2/axes=-2,-1/norm=ortho",
        "ihfft/f32/8/array=3x8/istride=0x-1"})
    EXPECT_EQ(respelt(name), name);
  EXPECT_EQ(respelt("C2C/f32/8/istride=8x1/AXES= -1/Array=3X8"), "c2c/f32/8/array=3x8/axes=-1");
}

TEST(CallNames, SpellEachScalingInOneWay) {
  EXPECT_EQ(respelt("c2c/f32/8/norm=backward"), "c2c/f32/8");
  EXPECT_EQ(respelt("c2c/f32/8/inverse/norm=forward"), "c2c/f32/8/inverse");
  EXPECT_EQ(respelt("c2r/f32/8/norm=backward"), "c2r/f32/8/normalize");
  EXPECT_EQ(respelt("ihfft/f32/8/norm=backward"), "ihfft/f32/8/normalize");
  EXPECT_EQ(respelt("hfft/f32/8/norm=backward"), "hfft/f32/8");
  EXPECT_EQ(respelt("dct3/f32/8/norm=backward"), "dct3/f32/8");
  EXPECT_EQ(respelt("r2c/f32/8/norm=backward/roundtrip"), "r2c/f32/8/normalize/roundtrip");
  EXPECT_EQ(respelt("hfft/f32/8/norm=Forward"), "hfft/f32/8/norm=forward");
}

TEST(CallNames, AreRefusedIfNoSuchCallExists) {
  for (const auto& [name, words] : std::vector<std::pair<std::string, std::string>>{
           {"c2c/f32/4x4/array=4x4/axes=0,-2", "axis 0 is repeated"},
           {"c2c/f32/4/array=4x4/axes=2", "axis 2 is out of range"},
           {"c2c/f32/4/array=4x4/axes=-3", "from -2 to 1"},
           {"c2c/f32/4/array=4x0", "axis 1 is transformed"},
           {"c2c/f32/0/array=4", "at least 1"},
           {"c2c/f32/4/array=-1x4", "at least 0"},
           {"c2c/f32/4x4/array=4", "give the array more axes"},
           {"c2c/f32/4x4/array=4x4/axes=0", "one axis for each length"},
           {"c2c/f32/4x4/array=4x4/axes=0x1", "as in axes=0,-1"},
           {"c2c/f32/4/axes=0", "add array=SHAPE"},
           {"c2c/f32/4/array=2x4/batch=2", "drop 'batch'"},
           {"c2c/f32/4/array=2x4/inplace", "drop 'inplace'"},
           {"c2c/f32/4/array=2x4/istride=1", "one stride per axis of the array"},
           {"c2c/f32/4/array=2x4/istride=-2x1", "overlaps itself"},
           {"c2c/f32/4/array=2x4/istride=-9223372036854775808x1", "overflows"},
           {"c2c/f32/4/array=4294967296x4294967296x4", "overflows"},
           {"c2c/f32/4/istride=-1", "only the strides of an 'array'"},
           {"c2c/f32/8/array=4/input=impulse", "cropped, padded"},
           {"c2r/f32/8x4/array=3x3/istride=0x1", "cannot be Hermitian"},
           {"r2c/f32/4/realinput", "c2c only"},
           {"c2r/f32/4/normalize/norm=forward", "keep either"},
           {"c2c/f32/4/norm=orto", "did you mean 'ortho'"}}) {
    const std::string& given = name;
    EXPECT_REFUSED(parse_case(given), words);
  }
}

TEST(CallLayout, HalvesTheLastAxisThatIsNamed) {
  EXPECT_EQ(output_array(parse_case("r2c/f64/3x2/array=3x2/axes=1,0")).shape, (Shape{2, 3}));
  EXPECT_EQ(output_array(parse_case("c2r/f64/7/array=2x0x9/axes=0")).shape, (Shape{7, 0, 9}));
}

TEST(CallLayout, StartsAReversedAxisAtItsFarEnd) {
  const Case c = parse_case("c2c/f32/4/array=3x4/istride=-4x1/ioffset=2");
  EXPECT_EQ(input_layout(c).item_start(0), 10);
  EXPECT_EQ(input_layout(c).item_start(2), 2);
  EXPECT_EQ(data_bytes(c, 0), 14U * 8);
}

TEST(CallLayout, IsAStridedBatchOnlyIfTheBuffersAreTheSame) {
  const auto sent = [](const char* name) {
    return case_name(case_for_worker(parse_case(name), {}));
  };
  EXPECT_EQ(sent("c2c/f32/8/array=2x3x8"), "c2c/f32/8/batch=6");
  EXPECT_EQ(sent("r2c/f32/8/array=8x3/axes=0"),
            "r2c/f32/8/batch=3/istride=3/ostride=3/idist=1/odist=1");
  for (const char* name :
       {"c2c/f32/8/array=2x8x3/axes=1", "c2c/f32/8/array=2x9", "c2c/f32/8/array=0x8",
        "c2c/f32/8/array=2x8/istride=0x1", "c2c/f32/8/array=8/istride=-1"})
    EXPECT_EQ(sent(name), name);
  const Case call = parse_case("c2c/f32/8/array=2x8");
  EXPECT_EQ(case_for_worker(call, {"array"}), call);
}

TEST(CallInput, IsThatOfTheStridedBatch) {
  const Case call = parse_case("c2r/f64/6x8/array=5x3x6/axes=2,0");
  std::vector<double> own(std::size_t{2} * 6 * 5), plain(own.size());
  generate_input(call, 2, 0, own);
  generate_input(parse_case("c2r/f64/6x8/batch=3"), 2, 0, plain);
  EXPECT_EQ(own, plain);
}

TEST(CallSuites, CrossArraysWithLengthsAndSkipAxesThatDoNotFit) {
  const Suite suite = parse_suite(R"({"groups": [{"kind": "c2c", "precision": "f32", "length": 4,
      "shape": "Nx2", "array": "3xNx2", "axes": [[1, 2], "-2,0", 1]}]})",
                                  "mine.json");
  std::vector<std::string> names;
  for (SuiteCursor cursor(suite); const auto named = cursor.next();) names.push_back(named->name);
  EXPECT_THAT(names, testing::ElementsAre("c2c/f32/4x2/array=3x4x2/axes=1,2",
                                          "c2c/f32/4x2/array=3x4x2/axes=-2,0"));
}

TEST(CallSuites, RefuseWhatNoCombinationCouldMean) {
  const auto suite_with = [](const std::string& keys) {
    return parse_suite(
        R"({"groups": [{"kind": "c2c", "precision": "f32", "shape": "3x2", )" + keys + "}]}",
        "mine.json");
  };
  EXPECT_REFUSED(suite_with(R"("array": "3x2", "axes": ["1,1", "0,1"])"), "axis 1 is repeated");
  EXPECT_REFUSED(suite_with(R"("array": [3, 6])"), "one array or several");
  EXPECT_REFUSED(suite_with(R"("array": "Nx2")"), "stands for the group's 'length'");
}

}  // namespace
}  // namespace fftcheck
