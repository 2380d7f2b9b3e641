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
#include "reports/result.hpp"

namespace fftcheck {

inline constexpr int report_version = 1;

// Why a target's run ended.
enum class Ending { complete, budget, interrupted, device_lost, build_changed };
constexpr std::array<std::string_view, 5> enum_names(Ending /*tag*/) {
  return {"complete", "budget", "interrupted", "device-lost", "build-changed"};
}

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
};

// Sections of facts: "host", "fftcheck", "device", "libraries", "variables", "limits", and
// "worker" with the "command" of one given by --worker.
using Environment = std::map<std::string, Facts>;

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

}  // namespace fftcheck
