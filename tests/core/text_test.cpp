// Text tools, units, and JSON as people save it.
#include "core/text.hpp"

#include <nlohmann/json.hpp>

#include "core/json_text.hpp"
#include "core/units.hpp"
#include "tests/refusal.hpp"

namespace fftcheck {
namespace {

using namespace std::string_literals;

TEST(Text, SplitsTrimsAndJoins) {
  EXPECT_THAT(split("a//b/", '/'), testing::ElementsAre("a", "", "b", ""));
  EXPECT_THAT(split("", '/'), testing::ElementsAre(""));
  EXPECT_EQ(trim(" \ta b\r\n"), "a b");
  EXPECT_EQ(trim("  "), "");
  EXPECT_EQ(join(split(",a,b", ','), "+"), "+a+b");
  EXPECT_EQ(lower("AbÉ"), "abÉ");
  EXPECT_EQ(count_of(1, "case") + ", " + count_of(0, "case"), "1 case, 0 cases");
}

TEST(Text, NumbersFillTheWholeText) {
  EXPECT_EQ(parse_integer("-9223372036854775807"), -9223372036854775807);
  for (const char* text : {"", "1 ", " 1", "1.0", "0x10", "9223372036854775808"}) {
    EXPECT_EQ(parse_integer(text), std::nullopt) << text;
  }
  EXPECT_EQ(parse_real("-2.5e-1"), -0.25);
  for (const char* text : {"", " 1", "1 ", "1,5", "nan", "inf", "1e999", "1e"}) {
    EXPECT_EQ(parse_real(text), std::nullopt) << text;
  }
}

TEST(Text, GlobsMatchWholeNamesInAnyCase) {
  EXPECT_TRUE(glob_match("C2C/*/inplace", "c2c/f32/8/inplace"));
  EXPECT_TRUE(glob_match("*/f?2/*8", "c2c/f32/8x18"));
  EXPECT_TRUE(glob_match("**", ""));
  EXPECT_FALSE(glob_match("c2c", "c2c/f32/8"));
  EXPECT_FALSE(glob_match("*/8", "c2c/f32/8/inplace"));
  EXPECT_FALSE(glob_match("?", ""));
  EXPECT_FALSE(glob_match("*a*a*a*a*a*a*a*a*a*a*b", std::string(2000, 'a')));
}

TEST(Text, SuggestsTheNearestWords) {
  EXPECT_EQ(suggest("INPALCE", {"inverse", "inplace"}), "did you mean 'inplace'?");
  EXPECT_EQ(suggest("dct5", {"dct1", "dct2", "c2c"}), "did you mean 'dct1' or 'dct2'?");
  EXPECT_EQ(suggest("zebra", {"inverse", "inplace"}), "use one of: inverse, inplace");
}

TEST(Text, ForeignTextIsMadeSafe) {
  EXPECT_EQ(printable("é€😀\t\r\n"), "é€😀\t\n");
  EXPECT_EQ(printable("\x1b[0m"), "\uFFFD[0m");
  EXPECT_EQ(printable("\xc0\xaf"), "\uFFFD\uFFFD");            // overlong
  EXPECT_EQ(printable("\xed\xa0\x80"), "\uFFFD\uFFFD\uFFFD");  // a surrogate
  EXPECT_EQ(printable("a\xe2\x82"), "a\uFFFD\uFFFD");          // cut off
  EXPECT_EQ(one_line(" a\nb\tc\n"), "a b c");
  EXPECT_EQ(in_quotes(std::string(201, 'x')), "'" + std::string(200, 'x') + "...'");
  EXPECT_EQ(slug("NVIDIA H100 (80GB), v1.2."), "nvidia-h100-80gb-v1.2");
  EXPECT_EQ(slug("../../etc"), "etc");
  EXPECT_EQ(shell_quote("c2c/f32/8/input=tone,k=-1"), "c2c/f32/8/input=tone,k=-1");
  EXPECT_EQ(shell_quote("it's $x"), "'it'\\''s $x'");
  EXPECT_EQ(shell_quote(""), "''");
}

TEST(Units, ReadsDurationsAndSizes) {
  EXPECT_EQ(parse_duration("90", "--budget"), 90);
  EXPECT_EQ(parse_duration(" 1H 30m", "--budget"), 5400);
  EXPECT_EQ(parse_duration("1.5 min", "--budget"), 90);
  EXPECT_EQ(parse_duration("500ms", "--budget"), 0.5);
  for (const char* text : {"", "0", "-1", "m", "10x", "1..5s", "400d", "1e3", "1 30", "1h30"}) {
    EXPECT_REFUSED(parse_duration(text, "--budget"), "--budget needs a time") << text;
  }
  EXPECT_EQ(parse_bytes("48GiB", "--max-memory"), 51539607552U);
  EXPECT_EQ(parse_bytes("1.5 k", "--max-memory"), 1536U);
  for (const char* text : {"", "0", "-1G", "1X", "9999999T", "1 024", "1 024M"}) {
    EXPECT_REFUSED(parse_bytes(text, "--max-memory"), "--max-memory needs a size") << text;
  }
}

TEST(Units, WritesDurationsAndSizes) {
  EXPECT_EQ(format_duration(0.000012), "12 us");
  EXPECT_EQ(format_duration(0.0009999), "1 ms");
  EXPECT_EQ(format_duration(0.9999), "1.0 s");
  EXPECT_EQ(format_duration(59.99), "1m 00s");
  EXPECT_EQ(format_duration(3725), "1h 02m");
  EXPECT_EQ(format_bytes(1023), "1023 bytes");
  EXPECT_EQ(format_bytes(1.5 * 0x1p30), "1.5 GiB");
  EXPECT_THAT(utc_now(), testing::MatchesRegex("20..-..-..T..:..:..Z"));
}

std::string reread(std::string_view text) {
  return dump_json(parse_user_json(std::string(text), "my.json"));
}

TEST(JsonText, ReadsWhatEditorsSave) {
  EXPECT_EQ(reread("\xef\xbb\xbf// a, [\r\n{\"a\": [1, /* ] */ 2, /* c */ ], }\r\n"),
            R"({"a":[1,2]})");
  EXPECT_EQ(reread(R"(["a,]", "\",]", "// b",])"), R"(["a,]","\",]","// b"])");
  EXPECT_EQ(reread("\xff\xfe\"\0\xe9\0\x3d\xd8\x00\xde\"\0"s), "\"é😀\"");
  EXPECT_EQ(reread("// caf\xe9 in Latin-1\r[1.50, -0, 18446744073709551615]"),
            "[1.5,0,18446744073709551615]");
  EXPECT_EQ(reread("\xff\xfe\xff\xfe[\0]\0"s), "[]");
  EXPECT_EQ(reread("\xfe\xff\0\"\x20\xac\0\""s), "\"€\"");
}

TEST(JsonText, RefusesWithThePlace) {
  EXPECT_REFUSED(reread(" \n"), "my.json is empty");
  EXPECT_REFUSED(reread("{\n\"a\": 1\n\"b\": 2}"), "line 3");
  EXPECT_REFUSED(reread("[1e999]"), "my.json is not valid JSON");
  EXPECT_REFUSED(reread("[1] /* open"), "my.json is not valid JSON");
  EXPECT_REFUSED(reread("[1]\0"s), "zero byte");
  EXPECT_REFUSED(reread("[1]\0[2]"s), "my.json is not valid JSON");
  EXPECT_REFUSED(reread(R"({"a": 1, "b": {"a": 2}, "a": 3})"), "'a' is given twice");
  EXPECT_EQ(reread(std::string(32, '[') + std::string(32, ']')).size(), 64U);
  EXPECT_REFUSED(reread(std::string(1'000'000, '[')), "limit of 32 levels");
}

TEST(JsonText, WritesInvalidTextAsReplacements) { EXPECT_EQ(dump_json("a\xff"), "\"a\uFFFD\""); }

}  // namespace
}  // namespace fftcheck
