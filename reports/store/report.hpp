// The JSON report of one target. Results stream in and out, so a million need little memory.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/errors.hpp"
#include "core/os/files.hpp"
#include "reports/store/result.hpp"

namespace fftcheck {

inline constexpr int report_version = 1;

// Why a target's run ended.
enum class Ending { complete, budget, interrupted, device_lost, build_changed };
constexpr std::array<std::string_view, 5> enum_names(Ending /*tag*/) {
  return {"complete", "budget", "interrupted", "device-lost", "build-changed"};
}

// Sections of facts: "host", "fftcheck", "device", "libraries", "variables", "limits",
// "worker" with the "command" of one given by --worker, "checker" with the "name" of that of
// --sanitize, and "paths" with why they are "missing".
using Environment = std::map<std::string, Facts>;

// What was asked for, and how far it got.
struct RunInfo {
  std::string started;  // UTC
  double seconds = 0;
  std::vector<std::string> suites;  // names, without folders
  std::vector<std::string> filters;
  std::int64_t seed = 0;
  std::string selection;  // a fingerprint of the unsharded selection
  // The cases in this shard; none if they were too many to count.
  std::optional<std::uint64_t> selected;
  int shard = 1;
  int shards = 1;
  bool strict = false;
  std::optional<double> max_ulp;
  bool with_baseline = false;
  bool named = false;  // the user asked for this back end or device, so it must judge something
  bool gpu = false;    // this target is one
  bool cpu_fallback = false;  // no GPU was found, so CPU runtimes stood in
  Ending ending = Ending::complete;
  std::vector<std::string> gaps;  // why the whole run proves too little, such as a missing back end

  // One for each run whose results these are, so several after a merge.
  std::vector<std::string> ids;
  std::vector<std::string> default_backends;  // those that were tried, if the user named none
  bool every_card = false;                    // the user did not choose among the cards
  bool hunt = false;
  Environment baseline_setup;  // the setup_of() the baseline's run; empty if that is not known
};

struct ReportHeader {
  TargetKey key;
  Environment environment;
  RunInfo run;
  std::map<Outcome, std::uint64_t> summary;
};

struct SavedReport {
  std::filesystem::path file;
  ReportHeader header;

  // In the order of the selection. Throws UsageError, naming the file, if it is damaged.
  void for_each_result(const std::function<void(Result&&)>& visit) const;
};

// A run that is still going, or was killed before it wrote its reports.
class UnfinishedRun : public UsageError {
 public:
  using UsageError::UsageError;
};

// The reports in a run's folder, or the one in a file, going by contents and never by path.
// Throws UsageError if there is none, or for a cut-off, foreign or newer-format one.
std::vector<SavedReport> open_reports(const std::filesystem::path& path);

// Throws UsageError if `out` is one of these reports, which a rendering would replace.
void refuse_to_overwrite(const std::filesystem::path& out, const std::vector<SavedReport>& reports);

// One report as a file: its place in a run's folder, and how it is written and opened.
//
// Relative to the run's folder, and valid on every file system. Two keys may share one, so the
// caller passes a rising `attempt` until it is free.
std::filesystem::path report_path(const TargetKey& key, int attempt = 0);

// The report appears whole on commit(), or not at all.
class ReportWriter {
 public:
  ReportWriter(const std::filesystem::path& file, const ReportHeader& header);

  void add(const Result& result);
  void add_text(std::string_view result_json);
  void commit();

 private:
  os::AtomicFile out_;
  std::string line_;
  bool first_ = true;
};

// Nothing if the file is something else. Throws UsageError for a cut-off, damaged or newer report.
std::optional<SavedReport> open_report_file(const std::filesystem::path& file);

// Whether two processes ran the same build of a library and its driver. Version strings cannot
// tell.
//
// The loaded libraries that may bear on results: all but the system's C and C++ run time.
Facts code_under_test(const Environment& environment);

// Each machine of a sharded run may have compiled fftcheck's own workers for itself.
enum class Machines { one, several };

// Those of them that are the FFT library or its driver.
Facts library_and_driver(const Environment& environment, Machines machines);

// Such as "libpocl.so.2.10.0 is another build"; empty if nothing shows a difference.
std::string build_difference(const Environment& before, const Environment& now, Machines machines);

}  // namespace fftcheck
