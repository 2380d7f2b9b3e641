#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "cases/lengths.hpp"
#include "cases/options/name.hpp"
#include "cases/options/table.hpp"
#include "harness/hunt/drawing.hpp"
#include "harness/hunt/search.hpp"
#include "harness/hunt/shrinking.hpp"

namespace fftcheck::hunt {
namespace {

// The values that a line offers as ends, when `path_of` is the planner.
std::set<std::int64_t> ends_of_planner(const std::function<PathId(std::int64_t)>& path_of,
                                       int& questions) {
  std::mt19937_64 engine(1);
  Dice dice(engine);
  std::set<std::int64_t> known, ends;
  std::map<PathId, Paths> paths;
  Line line(1, 1 << 17, known, dice);
  for (questions = 0; const auto n = line.next(); ++questions) {
    line.learn(*n, &paths.try_emplace(path_of(*n), Paths{path_of(*n)}).first->second);
    for (const auto& end : line.take_ends()) ends.insert(end.value);
  }
  EXPECT_TRUE(line.is_done());
  return ends;
}

TEST(HuntLine, FindsBothSidesOfEachLimitInFewQuestions) {
  int questions = 0;
  const auto ends = ends_of_planner(
      [](std::int64_t n) { return n <= 777      ? 0U
                                  : n <= 54'321 ? 1U
                                                : 2U; }, questions);
  EXPECT_THAT(ends, testing::IsSupersetOf({777, 778, 54'321, 54'322}));
  EXPECT_LT(questions, 400);
}

TEST(HuntLine, FindsTheEndsOfAPathThatTakesOnlySmoothLengths) {
  int questions = 0;
  const auto ends = ends_of_planner(
      [](std::int64_t n) { return !fftcheck::is_smooth(n, 7) ? 0U
                                  : n < 10'100               ? 1U
                                                             : 2U; },
      questions);
  EXPECT_THAT(ends, testing::IsSupersetOf({10'080, 10'125}));
}

TEST(HuntLine, FindsANarrowPathOfSmoothLengthsByTheLimitsOfAnother) {
  int questions = 0;
  const auto ends = ends_of_planner(
      [](std::int64_t n) {
        return (fftcheck::is_smooth(n, 13) ? 3U : 0U) + (n < 86'028 ? 0U : n < 91'525 ? 1U : 2U);
      },
      questions);
  EXPECT_THAT(ends, testing::IsSupersetOf({86'240, 91'520}));
}

std::vector<Case> drawn_cases(int count) {
  std::mt19937_64 engine(2);
  Dice dice(engine);
  std::vector<Case> cases;
  while (std::ssize(cases) < count) {
    Form form = draw_form(dice, 1, 24);
    if (dice.percent(20)) change_call(dice, form);
    if (auto c = form.build()) cases.push_back(std::move(*c));
  }
  return cases;
}

// A new row of the table fails this until a hunt can draw it.
TEST(HuntDrawing, UsesEveryOptionAndGivesOnlyCasesThatHaveAName) {
  const auto cases = drawn_cases(5000);
  for (const Option& option : case_options())
    EXPECT_TRUE(std::any_of(cases.begin(), cases.end(), option.field.is_set)) << option.name;
  for (const Case& c : cases) EXPECT_EQ(case_name(parse_case(case_name(c))), case_name(c));
}

TEST(HuntDrawing, GivesWhatApplicationsRun) {
  const auto cases = drawn_cases(5000);
  const auto count = [&](auto test) { return std::count_if(cases.begin(), cases.end(), test); };
  EXPECT_GT(count([](const Case& c) { return points(c) > 1'000'000; }), 250);
  EXPECT_GT(count([](const Case& c) { return c.batch > 10'000; }), 25);
  EXPECT_GT(count([](const Case& c) { return is_r2r(c.kind) && c.shape.back() > 8192; }), 100);
  EXPECT_GT(count([](const Case& c) {
              return c.shape.size() == 3 && !fftcheck::is_smooth(points(c), 13);
            }),
            100);
}

TEST(HuntDrawing, KeepsAnArrayAsItIsWhenNothingIsChanged) {
  for (const Case& c : drawn_cases(5000)) {
    if (c.array.empty()) continue;
    const Case again = Form(c).build().value();
    EXPECT_EQ(std::tie(again.array, again.axes), std::tie(c.array, c.axes)) << case_name(c);
    // The stride of an axis with one element means nothing.
    if (std::ranges::min(c.array) < 2) continue;
    EXPECT_EQ(again.in, c.in) << case_name(c);
  }
}

TEST(HuntShrinking, AlwaysComesToAnEnd) {
  std::mt19937_64 engine(3);
  Dice dice(engine);
  for (Case c : drawn_cases(200)) {
    std::set<std::string> seen;
    for (auto steps = simpler_cases(c, true); !steps.empty(); steps = simpler_cases(c, true)) {
      ASSERT_TRUE(seen.insert(case_name(c)).second) << case_name(c) << " came round again";
      c = dice.among(steps);
    }
    EXPECT_LE(elements(c), 2) << case_name(c);
  }
}

TEST(HuntShrinking, KeepsOnlyThePartOfACallThatMatters) {
  const auto fails = [](const Case& c) {
    return std::ranges::any_of(c.axes.named, [](auto axis) { return axis < 0; }) && is_resized(c);
  };
  Case c = parse_case("r2c/f64/12x7/array=3x5x4x9/axes=-1,1/istride=-400x72x18x2/norm=ortho");
  for (auto steps = simpler_cases(c, true); std::ranges::any_of(steps, fails);
       steps = simpler_cases(c, true))
    c = *std::ranges::find_if(steps, fails);
  EXPECT_EQ(case_name(c), "c2c/f32/2/array=1/axes=-1");
}

// A search on a made-up library, in which no time passes but what each case is said to take.
struct PlayedSearch {
  PlayedSearch(int count, const std::function<Outcome(const Case&)>& outcome_of)
      : search({.seed = 4, .budget = 60}, [](const auto& /*failure*/) {}) {
    for (int i = 0; i < count; ++i) {
      const auto [c, scout] = search.next(false).value();
      Result result{case_name(c), static_cast<std::uint64_t>(i), outcome_of(c)};
      if (result.outcome == Outcome::wrong) result.findings = {Finding::inaccurate};
      if (scout) {
        search.learn_of_scout(c, &result, 0.01);
      } else {
        search.learn(c, &result, 0.01);
        judged.push_back(c);
      }
    }
    search.faults().settle();
  }

  std::ptrdiff_t count_in_second_half(const std::function<bool(const Case&)>& test) const {
    return std::count_if(judged.begin() + std::ssize(judged) / 2, judged.end(), test);
  }

  Search search;
  std::vector<Case> judged;
};

Outcome always_pass(const Case& /*c*/) { return Outcome::pass; }

TEST(HuntSearch, LearnsWhatIsDeclined) {
  const auto declined = [](const Case& c) { return is_r2r(c.kind) || is_half(c.precision); };
  const PlayedSearch played(
      2000, [&](const Case& c) { return declined(c) ? Outcome::unsupported : Outcome::pass; });
  EXPECT_LT(5 * played.count_in_second_half(declined),
            PlayedSearch(2000, always_pass).count_in_second_half(declined));
}

TEST(HuntSearch, TellsTwoFaultsApartAndThenAvoidsThem) {
  const auto fails = [](const Case& c) {
    return (c.kind == Kind::c2r && c.precision == Precision::f64) ||
           (c.kind == Kind::dct4 && c.shape.size() == 2);
  };
  PlayedSearch played(3000,
                      [&](const Case& c) { return fails(c) ? Outcome::wrong : Outcome::pass; });
  std::set<std::string> smallest;
  for (const auto& each : played.search.faults().sorted()) {
    EXPECT_EQ(each.failure.c.kind, each.smallest.c.kind) << case_name(each.failure.c);
    smallest.insert(case_name(each.smallest.c));
  }
  EXPECT_THAT(smallest, testing::ElementsAre("c2r/f64/1", "dct4/f32/1x1"));
  EXPECT_LT(5 * played.count_in_second_half(fails),
            PlayedSearch(3000, always_pass).count_in_second_half(fails));
}

}  // namespace
}  // namespace fftcheck::hunt
