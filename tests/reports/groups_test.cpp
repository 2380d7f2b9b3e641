#include "reports/analysis/groups.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "cases/lengths.hpp"
#include "cases/options/name.hpp"

namespace fftcheck {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

std::vector<Result> sweep(const std::function<Outcome(const Case&)>& outcome_of) {
  std::vector<Result> results;
  for (const char* start : {"c2c/f32", "c2c/f64", "r2c/f32", "r2c/f64"}) {
    for (int length = 2; length <= 200; ++length) {
      for (const char* option : {"", "/inplace"}) {
        const auto name = fmt::format("{}/{}{}", start, length, option);
        results.push_back({name, results.size(), outcome_of(parse_case(name))});
      }
    }
  }
  return results;
}

// Also checks that each failure is in exactly the group that counts it.
std::vector<std::string> descriptions(const std::vector<Result>& results) {
  Grouper grouper;
  for (const auto& result : results) grouper.count(result, topic_of(result, false));
  grouper.settle();
  const auto groups = grouper.groups();
  std::vector<std::uint64_t> members(groups.size());
  for (const auto& result : results) {
    const auto topic = topic_of(result, false);
    if (topic) ++members.at(find_group(groups, result, *topic).value());
  }
  std::vector<std::string> lines;
  for (const auto& group : groups) {
    EXPECT_EQ(group.count, members[lines.size()]);
    lines.push_back(group.symptom + ": " + describe(group));
  }
  return lines;
}

Outcome wrong_if(bool wrong) { return wrong ? Outcome::wrong : Outcome::pass; }

TEST(Groups, NameOnlyWhatSetsFailuresApart) {
  // 102 lengths up to 200 have a prime factor above 13.
  const auto results = sweep([](const Case& c) { return wrong_if(!is_smooth(c, 13)); });
  EXPECT_THAT(descriptions(results),
              ElementsAre("wrong: 816 cases, all with a prime factor above 13"));
}

TEST(Groups, TellThreeProblemsApartThoughTwoLookAlike) {
  const auto results = sweep([](const Case& c) {
    const bool f64 = c.precision == Precision::f64;
    if (c.kind == Kind::c2c) return wrong_if(f64 && !is_smooth(c, 13));
    if (f64) return c.shape[0] >= 128 ? Outcome::crash : Outcome::pass;
    return wrong_if(c.inplace);
  });
  EXPECT_THAT(
      descriptions(results),
      UnorderedElementsAre("wrong: 204 cases, all c2c, in f64 and with a prime factor above 13",
                           "wrong: 199 cases, all r2c, in f32 and in place",
                           "crash: 146 cases, all r2c, in f64 and with at least 128 points"));
}

TEST(Groups, InventNoCauseForScatteredFailures) {
  int position = 0;
  EXPECT_THAT(descriptions(sweep([&](const Case&) { return wrong_if(++position % 37 == 0); })),
              ElementsAre("wrong: 43 cases"));
}

TEST(Groups, SayHowManyLikeThemPassed) {
  const auto results = sweep([](const Case& c) {
    return wrong_if(c.precision == Precision::f64 && !is_smooth(c, 127) && c.shape[0] != 131);
  });
  EXPECT_THAT(descriptions(results),
              ElementsAre("wrong: 56 cases, all in f64 and with a prime factor above 127 "
                          "(4 other such cases passed)"));
}

TEST(Groups, TakeNamesThatAreNotCases) {
  EXPECT_THAT(descriptions({{"probe/sin/f32", 0, Outcome::wrong},
                            {"a kind from the future", 1, Outcome::wrong},
                            {"c2c/f32/8", 2, Outcome::pass}}),
              ElementsAre("wrong: 2 cases"));
}

}  // namespace
}  // namespace fftcheck
