// The suite format: what files expand to, and what their mistakes say.
#include "cases/suite/suite.hpp"
#include "cases/lengths.hpp"
#include "core/os/files.hpp"
#include "core/text.hpp"
#include "tests/refusal.hpp"

namespace fftcheck {
namespace {

using testing::ElementsAre;

std::vector<std::string> names_in(const Suite& suite) {
  std::vector<std::string> names;
  SuiteCursor cursor(suite);
  while (auto named = cursor.next()) names.push_back(named->name);
  return names;
}

std::vector<std::string> expand(const std::string& text) {
  return names_in(parse_suite(text, "my.json"));
}

// A c2c f32 group with these further keys.
std::vector<std::string> expand_group(const std::string& keys) {
  return expand(R"({"groups": [{"kind": "c2c", "precision": "f32", )" + keys + "}]}");
}

std::vector<std::int64_t> members_of(const NumberRange& range) {
  std::vector<std::int64_t> members;
  RangeCursor cursor(range);
  while (const auto n = cursor.next()) members.push_back(*n);
  return members;
}

TEST(NumberRange, Families) {
  EXPECT_THAT(members_of({Family::all, 3, 12, 4}), ElementsAre(3, 7, 11));
  EXPECT_THAT(members_of({Family::power_of_two, 1, 16}), ElementsAre(1, 2, 4, 8, 16));
  EXPECT_THAT(members_of({Family::near_power_of_two, 1, 32}), ElementsAre(3, 5, 7, 9, 15, 17, 31));
  EXPECT_THAT(members_of({Family::smooth, 10, 30, 1, 3}), ElementsAre(12, 16, 18, 24, 27));
  EXPECT_THAT(members_of({Family::prime, 90, 110}), ElementsAre(97, 101, 103, 107, 109));
  EXPECT_THAT(members_of({Family::large_prime_factor, 1, 57}), ElementsAre(34, 38, 46, 51, 57));
}

TEST(NumberRange, SmoothNumbersAgreeWithFactoring) {
  for (std::int64_t radix = 2; radix <= max_radix; ++radix) {
    std::vector<std::int64_t> expected;
    for (std::int64_t n = 1; n <= 3000; ++n) {
      if (largest_prime_factor(n) <= radix) expected.push_back(n);
    }
    EXPECT_EQ(members_of({Family::smooth, 1, 3000, 1, radix}), expected) << radix;
  }
}

TEST(NumberRange, ASpreadRunsFromTheFirstMemberToTheLast) {
  EXPECT_THAT(members_of({Family::power_of_two, 3, 5000, 1, 7, 3}), ElementsAre(4, 128, 4096));
  EXPECT_THAT(members_of({Family::prime, 1, max_range_end, 1, 7, 2}),
              ElementsAre(2, 1099511627689));
  EXPECT_THAT(members_of({Family::prime, 8, 100, 1, 7, 1}), ElementsAre(11));
  EXPECT_THAT(members_of({Family::all, 0, 3, 1, 7, 50}), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(members_of({Family::prime, 2, 100'000, 1, 7, 40}).size(), 40U);
}

TEST(Suite, CrossesListsAndSkipsWhatDoesNotApply) {
  EXPECT_THAT(expand(R"({"groups": {"inverse": [false, true], "kind": ["c2c", "r2c"],
                                    "precision": "f64", "length": "4..5"}})"),
              ElementsAre("c2c/f64/4", "c2c/f64/4/inverse", "r2c/f64/4", "c2c/f64/5",
                          "c2c/f64/5/inverse", "r2c/f64/5"));
  EXPECT_THAT(expand_group(R"("length": 3, "rank": [1, 3])"),
              ElementsAre("c2c/f32/3", "c2c/f32/3x3x3"));
  EXPECT_THAT(expand_group(R"("length": 3, "shape": ["Nx8", [2, "n"]])"),
              ElementsAre("c2c/f32/3x8", "c2c/f32/2x3"));
  EXPECT_THAT(
      expand_group(R"("shape": 8, "options": ["", "inplace/batch=2"], "opt.useUint64": 1)"),
      ElementsAre("c2c/f32/8/opt.useUint64=1", "c2c/f32/8/inplace/batch=2/opt.useUint64=1"));
  EXPECT_THAT(expand_group(R"("shape": 8, "seed": {"from": 0, "to": 1}, "input": "tone,k=2")"),
              ElementsAre("c2c/f32/8/input=tone,k=2", "c2c/f32/8/input=tone,k=2/seed=1"));
}

TEST(Suite, NamedLayoutsFitTheShape) {
  const std::string layouts =
      R"("layout": ["strided", "interleaved", "padded", "transposed", "offset"])";
  EXPECT_THAT(expand_group(R"("shape": "2x4", )" + layouts),
              ElementsAre("c2c/f32/2x4/istride=12x3/ostride=8x2",
                          "c2c/f32/2x4/batch=3/istride=12x3/ostride=12x3/idist=1/odist=1",
                          "c2c/f32/2x4/istride=6x1/ostride=8x1", "c2c/f32/2x4/ostride=1x2",
                          "c2c/f32/2x4/ioffset=2/ooffset=6"));
  EXPECT_THAT(expand(R"({"groups": {"kind": "c2r", "precision": "f32", "shape": "2x4",
                                    "inplace": true, )" +
                     layouts + "}}"),
              ElementsAre("c2r/f32/2x4/inplace/istride=6x2/ostride=12x2",
                          "c2r/f32/2x4/inplace/istride=7x1/ostride=14x1",
                          "c2r/f32/2x4/inplace/ioffset=6/ooffset=12"));
}

TEST(Suite, ControlsFollowTheirCasesAndExclusionsApply) {
  EXPECT_THAT(expand(R"({"exclude": "*/9", "cases": [
                 {"case": "c2c/f32/7", "controls": ["c2c/f32/8", "c2c/f32/9"], "source": "a"}],
               "groups": {"kind": "r2c", "precision": "f32", "length": "8..10", "exclude": "*/8",
                          "controls": "r2c/f64/8"}})"),
              ElementsAre("c2c/f32/7", "c2c/f32/8", "r2c/f32/10", "r2c/f64/8"));
  EXPECT_THAT(expand(R"(["C2C/F32/7"])"), ElementsAre("c2c/f32/7"));
}

TEST(Suite, SpellingChangesNeitherCasesNorDescription) {
  const Suite plain = parse_suite(R"({"groups": [{"kind": ["c2c"], "precision": ["f32"],
      "length": [8, {"family": "prime", "to": 3}], "inplace": [true]}]})",
                                  "a");
  const Suite other = parse_suite(R"({"Groups": {"INPLACE": "Yes", "note": "x", "batch": null,
      "Length": [8.0, {"TO": "3", "family": "Prime"},], "kind": " C2C", "precision": "F32"}})",
                                  "b");
  EXPECT_EQ(names_in(other), names_in(plain));
  EXPECT_EQ(describe(other), describe(plain));
}

TEST(Suite, MistakesNameThePlaceAndTheNearestWord) {
  for (const auto& [keys, words] : std::vector<std::pair<std::string, std::string>>{
           {R"("lenght": 8)",
            "my.json, at groups[0]: unknown key 'lenght'; did you mean 'length'?"},
           {R"("length": [8, {"family": "primes", "to": 9}])",
            "at groups[0].length[1].family: unknown family 'primes'; did you mean 'prime'?"},
           {R"("length": 8, "layout": "strdied")", "did you mean 'strided'?"},
           {R"("length": 8, "input": ["tone", "shell,sigm=1"])",
            "at groups[0].input[1]: input shell"},
           {R"("length": 8, "options": "inpalce")", "did you mean 'inplace'?"},
           {R"("length": 8, "opt.useUint32": 1)", "did you mean 'useUint64'?"},
           {R"("length": 8, "Length": 9)", "'length' is given twice"},
           {R"("length": 8, "batch": 2, "options": "batch=3")", "'batch' is given twice"},
           {R"("length": 8, "batch": "2/inplace")", "cannot hold '/'"},
           {R"("length": [])", "empty list"},
           {R"("length": "9..8")", "holds no number"},
           {R"("length": "1..x")", "like '2..128'"},
           {R"("length": {"from": 2})", "needs an end"},
           {R"("length": {"to": 1e30})", "whole number from 1 to 1099511627776"},
           {R"("length": {"family": "prime", "from": 24, "to": 28})", "no member of its family"},
           {R"("length": "8x8")", "use 'shape'"},
           {R"("shape": "2..8")", "goes under 'length'"},
           {R"("shape": [55, 30])", "could be one shape or several"},
           {R"("shape": "Nx8")", "has an N"},
           {R"("shape": "8x8", "length": 4)", "does not use the group's 'length'"},
           {R"("shape": 8, "rank": 2)", "'rank' goes with 'length'"},
           {R"("batch": 2)", "needs a length or a shape"},
           {R"("length": 8, "hermitian": false)", "yields no case; with length '8'"},
           {R"("length": 8, "exclude": "*")", "'exclude' removes c2c/f32/8"},
           {R"("length": "1..1000000000", "exclude": "*")", "in its first 20000 combinations"},
           {R"("length": [4, 8], "batch": 2, "idist": 4)",
            "my.json, at groups[0]: with length '8'"},
           {R"("length": 8, "ioffset": 2, "layout": "padded")", "give one or the other"},
       }) {
    const std::string& text = keys;
    EXPECT_REFUSED(expand_group(text), words) << keys;
  }
  EXPECT_REFUSED(expand(R"({"cases": ["c2c/f32/8", "r2c/f32/8/inverse"]})"), "at cases[1]: case");
  EXPECT_REFUSED(expand("{}"), "my.json: the suite is empty");
  EXPECT_REFUSED(expand("7"), "expected an object");
  EXPECT_REFUSED(expand(R"({"format": "fftcheck-report", "key": 1})"), "is it the right file?");
  EXPECT_REFUSED(expand(R"({"version": 2, "future": 1})"), "upgrade fftcheck");
  EXPECT_REFUSED(expand(R"({"include": "smok"})"), "did you mean 'smoke'?");
  EXPECT_REFUSED(expand(R"({"include": "random"})"), "add --suite random");
}

TEST(Suite, IncludesStartFromTheIncludingFile) {
  const os::TemporaryFolder folder;
  const auto top = folder.path() / "top.json";
  os::make_folder(folder.path() / "sub");
  os::write_file(top, R"({"include": "sub/a.json", "cases": "c2c/f32/3", "exclude": "r2c/*"})");
  os::write_file(folder.path() / "sub/a.json", R"({"include": "b.json", "cases": "c2c/f32/2"})");
  os::write_file(folder.path() / "sub/b.json", R"(["c2c/f32/1", "r2c/f32/1"])");
  EXPECT_THAT(names_in(load_suite(top.string())),
              ElementsAre("c2c/f32/1", "c2c/f32/2", "c2c/f32/3"));

  os::write_file(folder.path() / "sub/b.json", R"({"include": "../top.json"})");
  EXPECT_REFUSED(load_suite(top.string()), "includes itself");
  const std::vector<std::string> many(101, "\"huge\"");
  EXPECT_REFUSED(expand("{\"include\": [" + join(many, ",") + "]}"), "at most 100 files");
}

TEST(Suite, Version1StaysReadable) {
  EXPECT_THAT(names_in(load_suite(FFTCHECK_SOURCE_DIR "/tests/fixtures/suite-v1.json")),
              ElementsAre("c2c/f32/1024", "c2c/f64/97/inplace", "c2c/f64/128/inplace",
                          "r2c/f32/4x6/batch=2", "r2c/f32/4x6/inplace/batch=2",
                          "r2c/f32/11x6/batch=2", "r2c/f32/11x6/inplace/batch=2",
                          "r2c/f32/13x6/batch=2", "dct2/f64/8x8/ostride=1x8/input=tone,k=3"));
}

}  // namespace
}  // namespace fftcheck
