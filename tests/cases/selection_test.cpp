// Selecting, sharding and ordering cases, and what the built-in suites promise to hold.
#include "cases/suite/selection.hpp"

#include <algorithm>
#include <set>

#include "cases/layout.hpp"
#include "cases/lengths.hpp"
#include "cases/options/name.hpp"
#include "cases/suite/cost.hpp"
#include "cases/suite/group.hpp"
#include "cases/suite/suite.hpp"
#include "core/hash.hpp"
#include "core/os/files.hpp"
#include "core/text.hpp"
#include "tests/refusal.hpp"

namespace fftcheck {
namespace {

std::vector<Selected> select_all(const SelectionSpec& spec) {
  std::vector<Selected> all;
  Selection selection(spec);
  while (auto selected = selection.next()) all.push_back(std::move(*selected));
  return all;
}

std::vector<std::string> selected_names(const SelectionSpec& spec) {
  std::vector<std::string> names;
  for (const auto& selected : select_all(spec)) names.push_back(selected.name);
  return names;
}

// The globs that no name matches.
std::vector<std::string> unmatched(const std::vector<std::string>& names,
                                   std::vector<std::string> globs) {
  std::erase_if(globs, [&](const auto& glob) {
    return std::any_of(names.begin(), names.end(),
                       [&](const auto& name) { return glob_match(glob, name); });
  });
  return globs;
}

std::vector<std::string> whole_grammar() {
  std::vector<std::string> globs = {"*/f16/*",        "*/bf16/*",
                                    "*/f32/*",        "*/f64/*",
                                    "*/f32/?x?x?x?*", "*/1x*",
                                    "*/inverse*",     "*/inplace*",
                                    "*/batch=*",      "*/istride=*",
                                    "*/ostride=1x*",  "*/idist=1/*",
                                    "*/odist=*",      "*/ioffset=*",
                                    "*/ooffset=*",    "*/fastmath*",
                                    "*/normalize*",   "*/hermitian=no*",
                                    "*/repeat=*",     "*/roundtrip*",
                                    "*/opt.*",        "r2c/*/inplace*dist=*"};
  for (const Kind kind : all_values<Kind>()) {
    if (kind == plain_kind(kind)) globs.push_back(std::string(name_of(kind)) + "/*");
  }
  for (const auto input : all_names<InputKind>()) {
    if (input != "uniform" && input != "file") globs.push_back("*=" + std::string(input) + "*");
  }
  return globs;
}

TEST(Selection, NamedCasesComeFirstAndRepeatsAreDropped) {
  EXPECT_EQ(selected_names({}), selected_names({.suites = {"SMOKE", "smoke"}}));
  EXPECT_THAT(selected_names({.cases = {"r2c/f32/2", "C2C/f32/1024/batch=1", "r2c/f32/2"},
                              .suites = {"random", "smoke"},
                              .count = 3}),
              testing::ElementsAre("r2c/f32/2", "c2c/f32/1024", "c2c/f64/256/inverse/inplace"));
}

TEST(Selection, FiltersSeeTheSeedThatSuitesGain) {
  const auto all = select_all({.cases = {"c2r/f32/2"},
                               .suites = {"smoke"},
                               .filters = {"c2r/f32/?", "*/1024/seed=7"},
                               .seed = 7});
  ASSERT_EQ(all.size(), 2U);
  EXPECT_EQ(all[0].name, "c2r/f32/2");
  EXPECT_EQ(all[1].name, "c2c/f32/1024/seed=7");
  EXPECT_EQ(all[1].c.seed, 7);
  EXPECT_EQ(all[1].index, 1U);
}

TEST(Selection, BadRequestsAreRefused) {
  EXPECT_REFUSED(select_all({.suites = {"nightyl"}}), "did you mean 'nightly'?");
  EXPECT_REFUSED(select_all({.suites = {"missing.json"}}), "cannot read 'missing.json'");
  EXPECT_REFUSED(select_all({.seed = -1}), "--seed");
  EXPECT_REFUSED(select_all({.count = 0}), "--count");
  EXPECT_REFUSED(select_all({.shard = 3, .shards = 2}), "not 3/2");
  EXPECT_REFUSED(select_all({.suites = {"random"}, .filters = {"r2c"}}), "matches none");
}

TEST(Selection, RewindStartsAgain) {
  Selection selection({.suites = {"random"}, .shard = 2, .shards = 3, .coverage_first = false});
  EXPECT_TRUE(selection.endless());
  const auto first = selection.next().value();
  EXPECT_NE(selection.next().value().name, first.name);
  selection.rewind();
  EXPECT_EQ(selection.next().value().name, first.name);
  EXPECT_FALSE(Selection({.suites = {"random"}, .count = 5}).endless());
  EXPECT_FALSE(Selection(SelectionSpec{}).endless());
}

TEST(Selection, ShardsShareOutEveryCaseEvenly) {
  const auto whole = selected_names({.suites = {"nightly"}, .count = 600});
  std::vector<std::string> joined(whole.size());
  std::set<std::uint64_t> loads;
  std::uint64_t dearest = 0;
  for (int shard = 1; shard <= 4; ++shard) {
    std::uint64_t load = 0;
    for (const auto& selected : select_all({.suites = {"nightly"},
                                .count = 600,
                                .shard = shard,
                                .shards = 4,
                                .coverage_first = shard == 2})) {
      joined.at(selected.index) += selected.name;
      load += estimated_cost(selected.c);
      dearest = std::max(dearest, estimated_cost(selected.c));
    }
    loads.insert(load);
  }
  EXPECT_EQ(joined, whole);
  EXPECT_LE(*loads.rbegin() - *loads.begin(), dearest);
}

TEST(Selection, OneDearCaseGetsAShardToItself) {
  EXPECT_THAT(selected_names({.cases = {"c2c/f32/2", "c2c/f32/67108864", "c2c/f32/3", "c2c/f32/4"},
                              .shard = 2,
                              .shards = 2}),
              testing::ElementsAre("c2c/f32/67108864"));
}

TEST(Selection, CoverageComesFirstAndLosesNothing) {
  const auto plain = selected_names({.suites = {"nightly"}});
  auto ordered = selected_names({.suites = {"nightly"}, .coverage_first = true});
  EXPECT_TRUE(std::is_permutation(ordered.begin(), ordered.end(), plain.begin(), plain.end()));
  ordered.resize(20);
  std::vector<std::string> globs = {"*/f16/*",     "*/bf16/*",      "*/f64/*",  "*/inplace*",
                                    "*/fastmath*", "*/ostride=1x*", "*offset=*"};
  for (const auto kind : all_names<Kind>()) globs.push_back(std::string(kind) + "/*");
  EXPECT_THAT(unmatched(ordered, globs), testing::IsEmpty());
  EXPECT_TRUE(std::ranges::any_of(ordered, [](const std::string& name) {
    const Layout in = input_layout(parse_case(name));
    return in.batch > 1 && in.distance < in.item_span();
  })) << "an interleaved batch";
  std::set<LengthFamily> families;
  for (const auto& name : ordered) {
    families.insert(length_family(parse_case(name)));
    EXPECT_LE(points(parse_case(name)), 4096) << name;
  }
  EXPECT_EQ(families.size(), 4U);
}

TEST(Selection, TheFingerprintFollowsContentsOnly) {
  const os::TemporaryFolder folder;
  const auto file = [&](const char* name, const char* text) {
    os::write_file(folder.path() / name, text);
    return (folder.path() / name).string();
  };
  const auto a = file("a", R"({"cases": ["c2c/f32/8"]})");
  const auto same = file("b", "// moved\r\n{\"CASES\": \"C2C/f32/8\", \"description\": \"x\"}");
  const auto outer = file("c", R"({"include": "a"})");
  const auto print = [](const SelectionSpec& spec) { return Selection(spec).fingerprint(); };
  EXPECT_EQ(print({.suites = {a}}),
            print({.suites = {same}, .shard = 2, .shards = 2, .coverage_first = true}));
  std::set<std::string> prints = {print({.suites = {a}}),
                                  print({.suites = {outer}}),
                                  print({.suites = {a, "random"}}),
                                  print({.cases = {"c2c/f32/4"}, .suites = {a}}),
                                  print({.suites = {a}, .filters = {"c2c*"}}),
                                  print({.suites = {a}, .seed = 1}),
                                  print({.suites = {a}, .count = 1})};
  file("a", R"({"cases": ["c2c/f32/9"]})");
  prints.insert(print({.suites = {outer}}));
  EXPECT_EQ(prints.size(), 8U);
}

TEST(SeenNames, ABoundedSetForgetsOnlyOldNames) {
  SeenNames exact(false), bounded(true);
  const std::size_t count = 2 * SeenNames::generation + 1;
  for (std::size_t i = 0; i < count; ++i) {
    ASSERT_TRUE(exact.insert(std::to_string(i)) && bounded.insert(std::to_string(i))) << i;
  }
  EXPECT_FALSE(exact.insert("0"));
  EXPECT_FALSE(bounded.insert(std::to_string(count - SeenNames::generation)));
  EXPECT_TRUE(bounded.insert("0"));
}

TEST(Cost, IsPlanningPlusWorkAndSaturates) {
  const auto cost = [](const char* name) { return estimated_cost(parse_case(name)); };
  EXPECT_EQ(cost("c2c/f32/1024"), 400'000U + 92 + 16);
  EXPECT_EQ(cost("c2c/f32/1024/repeat=10/roundtrip"), 2 * (400'000U + 1080));
  EXPECT_EQ(cost("c2c/f32/10x100/batch=1000"), 600'000U + 90'000 + 16'000);
  EXPECT_EQ(cost("c2c/f32/1009"), 800'000U + 4 * 90 + 16);
  EXPECT_EQ(cost("c2c/f64/72057594037927931/repeat=1000000/roundtrip"), max_cost);
}

TEST(RandomSuite, IsTheSameEverywhere) {
  const auto names = selected_names({.suites = {"random"}, .count = 3000});
  EXPECT_THAT(std::vector(names.begin(), names.begin() + 5),
              testing::ElementsAre(
                  "r2c/f64/2/batch=7/seed=8833/roundtrip", "c2r/f64/2x3x3/seed=5833",
                  "c2r/f64/4x175/inplace/batch=7/seed=3721", "c2c/f32/1024/inverse/seed=8216",
                  "c2r/f64/60x64/istride=66x2/ostride=128x2/seed=1812"));
  EXPECT_EQ(std::pair(random_suite_version, to_hex(hash_text(join(names, "\n")))),
            std::pair(1, std::string("a7df9cb59d521696")));
  EXPECT_NE(selected_names({.suites = {"random"}, .seed = 1, .count = 1}).at(0), names[0]);
}

TEST(RandomSuite, SpansTheGrammarWithSmallValidCases) {
  std::vector<std::string> names;
  std::int64_t elements = 0, widely_supported = 0;
  for (const auto& [index, c, name, suite, provenance] :
       select_all({.suites = {"random"}, .seed = 5, .count = 10'000})) {
    ASSERT_EQ(parse_case(name), c) << name;
    names.push_back(name);
    elements += points(c) * c.batch;
    if (!is_r2r(c.kind) && !is_half(c.precision) && c.shape.size() <= 3 && c.options.empty() &&
        !c.fastmath && !c.normalize) {
      ++widely_supported;
    }
  }
  EXPECT_THAT(unmatched(names, whole_grammar()), testing::IsEmpty());
  EXPECT_LT(elements / 10'000, 10'000);
  EXPECT_GT(widely_supported, 6000);
}

TEST(BuiltinSuites, SmokeAndStandardKeepToTheBasics) {
  EXPECT_THAT(builtin_suites(), testing::ElementsAre("arrays", "distilled", "exhaustive",
                                                     "features", "huge", "nightly", "quick",
                                                     "random", "regressions", "smoke", "standard"));
  const auto smoke = selected_names({});
  EXPECT_LE(smoke.size(), 14U);
  EXPECT_THAT(unmatched(smoke, {"c2c/*", "r2c/*", "c2r/*", "*/f64/*", "*/127/*", "*x*x*",
                                "*/inplace*", "*/batch=*", "*/fastmath*", "*/roundtrip"}),
              testing::IsEmpty());
  for (const auto& name : selected_names({.suites = {"standard"}})) {
    EXPECT_FALSE(GlobSet({"d*", "*f16*", "*stride*", "*hermitian*", "*opt.*"}).matches(name))
        << name;
  }
}

TEST(BuiltinSuites, QuickHasEveryFeature) {
  const auto names = selected_names({.suites = {"quick"}});
  EXPECT_THAT(unmatched(names, whole_grammar()), testing::IsEmpty());
  EXPECT_THAT(unmatched(names, {"*/1048576", "*/batch=????", "*/repeat=??", "*top=-120"}),
              testing::IsEmpty());
  EXPECT_LT(names.size(), 800U);
}

TEST(BuiltinSuites, QuickIsTheFirstNightlyAndPartOfThisOne) {
  auto quick = selected_names({.suites = {"quick"}});
  EXPECT_EQ(quick, selected_names({.suites = {"nightly"}, .edition = Edition::first_release}));
  auto nightly = selected_names({.suites = {"nightly"}});
  EXPECT_THAT(nightly, testing::IsSupersetOf(
                           {"c2r/f32/7/batch=2/odist=8", "c2r/f16/65536/inplace/batch=2"}));
  std::sort(quick.begin(), quick.end());
  std::sort(nightly.begin(), nightly.end());
  EXPECT_TRUE(std::includes(nightly.begin(), nightly.end(), quick.begin(), quick.end()));
}

TEST(BuiltinSuites, HugeCasesPass2To31AndCanBeJudged) {
  const auto all = select_all({.suites = {"huge"}});
  ASSERT_EQ(all.size(), 4U);
  for (const auto& [index, c, name, suite, provenance] : all) {
    EXPECT_GT(points(c) * c.batch, std::int64_t{1} << 31) << name;
    if (c.batch > 1) continue;
    EXPECT_EQ(c.input, Input{InputKind::chirp}) << name;
    for (const auto length : c.shape) EXPECT_EQ(length % 2, 0) << name;
  }
}

TEST(BuiltinSuites, RegressionsAndExhaustiveExpand) {
  EXPECT_THAT(unmatched(selected_names({.suites = {"regressions"}}),
                        {"c2r/f32/130x130x130/input=power-law/hermitian=no", "c2c/f64/97/inplace",
                         "c2c/f64/65537/inplace/input=chirp", "c2r/bf16/1/batch=4/istride=3/*"}),
              testing::IsEmpty());
  EXPECT_GT(select_all({.suites = {"exhaustive"}}).size(), 40'000U);
}

// Stored journals and baselines name these selections by their fingerprints alone.
TEST(BuiltinSuites, KeepTheirFirstEditionAndLoseNoCaseOfIt) {
  const std::vector<std::tuple<std::string, std::string, std::size_t>> released = {
      {"smoke", "3c16b1087ddb2b34", 13},    {"standard", "f5c1ef349484160c", 304},
      {"nightly", "9b0adf676a8d27d4", 681}, {"exhaustive", "9235fe6d8784b34b", 44'495},
      {"huge", "0e0e6309ebd58edd", 4},      {"regressions", "18f239cc1e8ca93a", 93}};
  for (const auto& [suite, fingerprint, count] : released) {
    const SelectionSpec first{.suites = {suite}, .edition = Edition::first_release};
    EXPECT_EQ(Selection(first).fingerprint(), fingerprint) << suite;
    auto then = selected_names(first), now = selected_names({.suites = {suite}});
    EXPECT_EQ(then.size(), count) << suite;
    std::sort(then.begin(), then.end());
    std::sort(now.begin(), now.end());
    EXPECT_TRUE(std::includes(now.begin(), now.end(), then.begin(), then.end())) << suite;
  }
}

}  // namespace
}  // namespace fftcheck
