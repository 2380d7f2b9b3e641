#include "reports/store/journal.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "core/os/files.hpp"
#include "reports/store/report.hpp"

namespace fftcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const TargetKey card{"cufft", "Card 9", "card-9", 0, "nvidia", "580.1", "CUDA 13.0", "cuFFT 12.0"};

Result result_at(std::uint64_t index, Outcome outcome = Outcome::pass) {
  return {"c2c/f32/" + std::to_string(index + 1), index, outcome};
}

std::vector<std::string> listing(const SavedReport& report) {
  std::vector<std::string> lines;
  report.for_each_result([&](Result&& result) {
    lines.push_back(result.name + " " + std::string(name_of(result.outcome)));
  });
  return lines;
}

class JournalTest : public testing::Test {
 protected:
  std::unique_ptr<Journal> open(const std::string& boot = "boot-1") const {
    auto journal = std::make_unique<Journal>(folder(), "{\"é\":\"\x7f\"}", boot);
    journal->target(card, {{"host", {{"os", "Linux"}}}});
    return journal;
  }
  const std::filesystem::path& folder() const { return temporary_.path(); }
  std::string text() const { return os::read_file(folder() / "journal.jsonl", 1 << 20); }
  void set_text(const std::string& text) const {
    std::ofstream(folder() / "journal.jsonl", std::ios::binary) << text;
  }

 private:
  os::TemporaryFolder temporary_;
};

TEST_F(JournalTest, ReplayKeepsSettingsTargetsAndResults) {
  EXPECT_FALSE(Journal::exists(folder()));
  open()->finished(0, result_at(70));
  const Journal journal(folder(), "ignored", "boot-1");
  EXPECT_EQ(journal.settings(), "{\"é\":\"\x7f\"}");
  EXPECT_EQ(journal.targets().at(0).first, card);
  EXPECT_EQ(journal.targets().at(0).second.at("host").at("os"), "Linux");
  EXPECT_TRUE(journal.is_finished(0, 70));
  EXPECT_FALSE(journal.is_finished(0, 71));
}

TEST_F(JournalTest, ACutAtAnyByteKeepsExactlyTheWholeResults) {
  for (std::uint64_t i = 0; i < 2; ++i) open()->finished(0, result_at(i));
  const std::string whole = text();
  const auto first_end = whole.find('\n', whole.find("\"finish\"")) + 1;
  for (std::size_t size = first_end - 20; size <= whole.size(); ++size) {
    set_text(whole.substr(0, size));
    const std::uint64_t kept = (size >= first_end ? 1 : 0) + (size == whole.size() ? 1 : 0);
    open()->finished(0, result_at(9));
    ASSERT_EQ(open()->finished_count(0), kept + 1) << "cut at " << size;
  }
}

TEST_F(JournalTest, ATornFirstLineStartsAnew) {
  set_text("{\"format\":\"fftcheck-jour");
  EXPECT_FALSE(Journal::exists(folder()));
  EXPECT_EQ(open()->finished_count(0), 0);
  EXPECT_TRUE(Journal::exists(folder()));
}

TEST_F(JournalTest, AZeroFilledTailIsDropped) {
  open()->finished(0, result_at(0));
  const std::string whole = text();
  set_text(whole + "{\"event\":\"fin" + std::string(9000, '\0') + "}}\n" + std::string(9, '\0'));
  EXPECT_EQ(open()->finished_count(0), 1);
  EXPECT_EQ(text(), whole);
}

TEST_F(JournalTest, DamageInTheMiddleIsRefusedAndLeftAlone) {
  for (std::uint64_t i = 0; i < 2; ++i) open()->finished(0, result_at(i));
  std::string damaged = text();
  damaged[damaged.find("\"outcome\"")] = '\0';
  set_text(damaged);
  EXPECT_THAT([&] { open(); }, ThrowsMessage<UsageError>(HasSubstr("damaged at line 4")));
  EXPECT_EQ(text(), damaged);
}

TEST_F(JournalTest, ForeignAndNewerFilesAreRefusedAndLeftAlone) {
  set_text("a diary\n");
  EXPECT_THAT([&] { open(); }, ThrowsMessage<UsageError>(HasSubstr("journal.jsonl")));
  EXPECT_EQ(text(), "a diary\n");
  set_text("{\"format\":\"fftcheck-journal\",\"version\":2}\n");
  EXPECT_THAT([&] { open(); }, ThrowsMessage<UsageError>(HasSubstr("newer fftcheck")));
}

TEST_F(JournalTest, OnlyAnEntryThatIsOpenAcrossBootsCountsAsAReboot) {
  open("a")->started(0, 1, "killed", false);
  {
    const auto journal = open("a");
    journal->started(0, 2, "abandoned", false);
    journal->abandoned(0, 2);
    journal->started(0, 3, "took the machine down", true);
  }
  open("b");  // a session that enters nothing must not count it again
  open("c")->started(0, 4, "other", false);
  EXPECT_EQ(open("c")->unfinished(0, 1).reboots, 0);
  EXPECT_EQ(open("c")->unfinished(0, 2).reboots, 0);
  EXPECT_EQ(open("c")->unfinished(0, 3).reboots, 1);
  open("c")->started(0, 3, "took the machine down", true);
  EXPECT_EQ(open("d")->unfinished(0, 3).reboots, 2);
}

TEST_F(JournalTest, AReportIsInOrderAndKeepsAFailureThatWasNeverRerun) {
  open()->first_failure(0, result_at(40, Outcome::crash));
  const auto journal = open();
  EXPECT_EQ(journal->unfinished(0, 40).first_failure.value().outcome, Outcome::crash);
  EXPECT_FALSE(journal->is_finished(0, 40));
  journal->finished(0, result_at(99));
  journal->first_failure(0, result_at(0, Outcome::crash));
  journal->finished(0, result_at(0, Outcome::wrong));
  for (const std::uint64_t i : {200, 40, 5, 99, 5})
    journal->not_run(0, i, result_at(i).name, "why");
  journal->write_report(0, {}, nullptr);
  EXPECT_THAT(listing(open_reports(folder()).at(0)),
              ElementsAre("c2c/f32/1 wrong", "c2c/f32/6 not-run", "c2c/f32/41 crash",
                          "c2c/f32/100 pass", "c2c/f32/201 not-run"));
}

TEST_F(JournalTest, AFolderReadsAsARunOnlyWhileItsReportsAreCurrent) {
  const auto unfinished = ThrowsMessage<UsageError>(HasSubstr("--resume"));
  const auto read = [&] { return open_reports(folder()); };
  TargetKey twin = card;
  twin.instance = 1;
  open()->target(twin, {});
  EXPECT_THAT(read, unfinished);
  open()->write_report(0, {}, nullptr);
  EXPECT_THAT(read, unfinished);
  const auto file = open()->write_report(1, {}, nullptr).file;
  open("another boot");
  EXPECT_EQ(read().size(), 2);
  open()->started(1, 0, "c2c/f32/1", false);
  EXPECT_THAT(read, unfinished);
  open()->write_report(1, {}, nullptr);
  EXPECT_EQ(read().size(), 2);
  std::filesystem::remove(file);
  EXPECT_THAT(read, unfinished);
}

TEST_F(JournalTest, KeysWithOnePathGetAFileEach) {
  TargetKey other = card;
  other.library = "CUFFT/12.0\xff";
  ASSERT_EQ(report_path(card), report_path(other));
  EXPECT_EQ(open()->target(other, {}), 1);
  EXPECT_EQ(open()->target(other, {}), 1);
  for (const int target : {1, 0, 1}) open()->write_report(target, {}, nullptr);
  EXPECT_EQ(open_reports(folder()).size(), 2);
}

TEST_F(JournalTest, ThreadsLoseNothing) {
  const auto journal = open();
  const auto work = [&](std::uint64_t first) {
    for (auto i = first; i < 400; i += 2) {
      journal->started(0, i, "name", i % 51 == 0);
      journal->finished(0, result_at(i));
    }
  };
  std::thread other(work, 1);
  work(0);
  other.join();
  EXPECT_EQ(listing(journal->write_report(0, {}, nullptr)).size(), 400);
  EXPECT_EQ(open()->finished_count(0), 400);
}

TEST_F(JournalTest, VersionOneStillReplays) {
  set_text(os::read_file(FFTCHECK_SOURCE_DIR "/tests/fixtures/journal-v1.jsonl", 1 << 20));
  Journal journal(folder(), "", "boot-2");
  EXPECT_EQ(journal.settings(), "{\"suite\":\"smoke\"}");
  EXPECT_EQ(journal.unfinished(0, 2).reboots, 0);
  EXPECT_EQ(journal.unfinished(0, 3).reboots, 1);
  EXPECT_THAT(listing(journal.write_report(0, {}, nullptr)),
              ElementsAre("c2c/f32/1024 pass", "r2c/f32/262144/inplace crash"));
}

TEST(ReportPath, FollowsTheKeyAndIsValidOnWindows) {
  EXPECT_EQ(report_path(card).generic_string(), "cufft/card-9-0/580.1_cuda-13.0_cufft-12.0.json");
  const TargetKey odd{"NUL", "", "../..\\a:b", 2, "", "com1.5", "", std::string(300, 'x') + "."};
  EXPECT_EQ(report_path(odd).generic_string(),
            "x-nul/a-b-2/x-com1.5_unknown_" + std::string(32, 'x') + ".json");
}

}  // namespace
}  // namespace fftcheck
