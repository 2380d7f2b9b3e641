#include "core/glob_set.hpp"

#include <gmock/gmock.h>

#include <random>

#include "core/text.hpp"

namespace fftcheck {
namespace {

TEST(GlobSet, MatchesJustWhatEachPatternMatchesByItself) {
  std::mt19937 random(3);
  const auto draw = [&](std::string_view letters) {
    std::string text(random() % 7, ' ');
    for (char& letter : text) letter = letters[random() % letters.size()];
    return text;
  };
  std::size_t matches = 0;
  for (int round = 0; round < 200; ++round) {
    std::vector<std::string> patterns(40);
    for (auto& pattern : patterns) pattern = draw("aAbb/*?");
    const GlobSet set(patterns);
    for (int trial = 0; trial < 50; ++trial) {
      const std::string text = draw("abB/");
      std::vector<std::uint32_t> expected;
      for (std::uint32_t i = 0; i < patterns.size(); ++i) {
        if (glob_match(patterns[i], text)) expected.push_back(i);
      }
      ASSERT_THAT(set.matching(text), testing::UnorderedElementsAreArray(expected)) << text;
      matches += expected.size();
    }
  }
  EXPECT_GT(matches, 10'000U);
}

TEST(GlobSet, GivesNamesBeforeGlobs) {
  EXPECT_THAT(GlobSet({"*", "a?", "b", "ab"}).matching("ab"), testing::ElementsAre(3, 0, 1));
}

}  // namespace
}  // namespace fftcheck
