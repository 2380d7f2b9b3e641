// What every row of the table of options must keep to, and the row of `scale`.
#include <gtest/gtest.h>

#include <set>

#include "cases/options/name.hpp"
#include "cases/options/table.hpp"
#include "cases/suite/suite.hpp"
#include "core/os/files.hpp"
#include "tests/refusal.hpp"

namespace fftcheck {
namespace {

TEST(OptionTable, OnlyTheOptionsOfTheFirstReleaseNeedNoFeature) {
  std::set<std::string_view> plain;
  for (const Option& option : case_options()) {
    if (!option.is_feature) plain.insert(option.name);
  }
  EXPECT_EQ(plain, (std::set<std::string_view>{"inverse", "inplace", "batch", "istride", "ostride",
                                               "idist", "odist", "ioffset", "ooffset", "fastmath",
                                               "normalize", "input", "seed", "hermitian", "repeat",
                                               "roundtrip", "opt."}));
}

TEST(OptionTable, EachRowIsExplainedAndInTheManual) {
  const std::string page = os::read_file(FFTCHECK_SOURCE_DIR "/docs/cases.md", 1 << 20);
  for (const Option& option : case_options()) {
    SCOPED_TRACE(option.name);
    EXPECT_NE(page.find("`" + std::string(option.name)), page.npos);
    EXPECT_FALSE(option.help.empty() || option.explain.factor.empty() ||
                 option.explain.without.empty());
    EXPECT_FALSE(option.field.is_set(Case{}));
    if (!option.is_feature && option.conform.name.empty()) continue;
    Case example = parse_case(option.conform.example);
    EXPECT_TRUE(option.field.is_set(example));
    option.field.reset(example);
    EXPECT_FALSE(option.field.is_set(example));
  }
}

// Users' seeds must keep drawing the cases that they always did.
TEST(OptionTable, TheRandomSuiteDrawsNoFeature) {
  RandomSuite suite(3);
  for (int i = 0; i < 2000; ++i) EXPECT_TRUE(features_of(suite.next()).empty());
}

TEST(ScaleOption, HasOneSpelling) {
  EXPECT_EQ(case_name(parse_case("c2c/f32/8/seed=1/SCALE=5e-1/inverse")),
            "c2c/f32/8/inverse/scale=0.5/seed=1");
  EXPECT_EQ(case_name(parse_case("c2c/f32/8/scale=1.0")), "c2c/f32/8");
  for (const double scale : {-3.0, 0.1, 1.0 / 3, 0x1p-32, 0x1p32}) {
    const Case c = canonical({.shape = {8}, .scale = scale});
    EXPECT_EQ(parse_case(case_name(c)), c);
  }
}

TEST(ScaleOption, RefusesWhatWouldLeaveThePrecisionsRange) {
  EXPECT_REFUSED(parse_case("c2c/f32/8/scale=0"), "from 2^-32 to 2^32");
  EXPECT_REFUSED(parse_case("c2c/f32/8/scale=1e10"), "from 2^-32 to 2^32");
  EXPECT_REFUSED(parse_case("c2c/f32/8/scale=nan"), "must be a number");
  for (const char* name :
       {"c2c/f32/8/inverse/normalize/scale=2", "c2c/f16/8/scale=2",
        "c2c/f16/8/scale=0.001/roundtrip", "c2c/f32/8/scale=2/input=wide-range,top=-100"})
    EXPECT_THROW(parse_case(name), InapplicableError) << name;
}

}  // namespace
}  // namespace fftcheck
