// The stored files of version 1, which every later release must read.
#include <gmock/gmock.h>

#include <cmath>

#include "core/os/files.hpp"
#include "reports/baseline/baseline.hpp"
#include "reports/baseline/baseline_file.hpp"
#include "reports/render/wording.hpp"
#include "reports/store/report.hpp"

namespace fftcheck {
namespace {

const std::filesystem::path fixtures = FFTCHECK_SOURCE_DIR "/tests/fixtures";

SavedReport fixture_report() { return open_reports(fixtures / "report-v1.json").at(0); }

TEST(Formats, AVersionOneReportIsReadAndWrittenWithoutLoss) {
  const SavedReport report = fixture_report();
  const os::TemporaryFolder folder;
  ReportWriter writer(folder.path() / "copy.json", report.header);
  std::vector<Result> results;
  report.for_each_result([&](Result&& result) {
    writer.add(result);
    results.push_back(std::move(result));
  });
  writer.commit();
  EXPECT_EQ(os::read_file(folder.path() / "copy.json", 1 << 20),
            os::read_file(report.file, 1 << 20));
  EXPECT_DOUBLE_EQ(results.at(0).metrics.value().l2, 1.9e-7);
  EXPECT_TRUE(std::isnan(results.at(2).metrics.value().l2));
  EXPECT_EQ(results.at(3).log, "a \"line\"\n\tand another");
}

TEST(Formats, AVersionOneBaselineIsReadAndWrittenWithoutLoss) {
  for (const char* name : {"baseline-v1.json", "baseline-with-stages-v1.json"}) {
    const auto file = fixtures / name;
    EXPECT_EQ(baseline_text(read_baseline_file(file)), os::read_file(file, 1 << 20));
    const Baseline baseline(file);
    const SavedReport report = fixture_report();
    report.for_each_result([&](Result&& result) {
      EXPECT_EQ(baseline.assess(report.header.key, result, false).standing,
                is_failure(result.outcome) ? Standing::known : Standing::unremarkable)
          << name << ": " << result.name;
    });
  }
}

TEST(Baseline, NoticesThatOneOfTwoIdenticalCardsHasGone) {
  const ReportHeader second = fixture_report().header;
  ReportHeader first = second, other = second;
  first.key.instance = 0;
  other.key.backend = "clfft";
  const os::TemporaryFolder run;
  ReportWriter(run.path() / "first.json", {first.key}).commit();
  ReportWriter(run.path() / "second.json", {second.key}).commit();
  for (const auto& path : {run.path(), fixtures / "baseline-v1.json"}) {
    const Baseline baseline(path);
    EXPECT_THAT(baseline.shortfall({.every_card = true}, {first.key, second.key, other.key}).gaps,
                testing::IsEmpty());
    EXPECT_THAT(baseline.shortfall({.every_card = true}, {first.key, other.key}).gaps,
                testing::ElementsAre(testing::HasSubstr("has 2 such cards, and this run 1")));
  }
}

TEST(CommandFor, RepeatsTheTargetAndWhatDecidesTheVerdict) {
  ReportHeader header = fixture_report().header;
  header.run.strict = true;
  EXPECT_EQ(
      command_for("run", header, "c2c/f32/8"),
      "fftcheck run c2c/f32/8 --backend vkfft-opencl --device 'example#1' --strict --max-ulp 64");
  header.key.instance = 0;
  EXPECT_EQ(command_for("run", header, "probe/sin/f32"),
            "fftcheck probe probe/sin/f32 --backend vkfft-opencl --device example");
  header.environment["worker"]["command"] = "python3 it's.py";
  EXPECT_EQ(command_for("repro", header, "c2c/f32/8/input=file,hash=ab"),
            "fftcheck repro c2c/f32/8/input=file,hash=ab --worker 'python3 it'\\''s.py' "
            "--device example --max-ulp 64 --input FILE.npy --out repro.zip");
}

}  // namespace
}  // namespace fftcheck
