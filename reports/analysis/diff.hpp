// What changed between two saved runs, as plain data, which every renderer shares.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/analysis/groups.hpp"
#include "reports/analysis/path_table.hpp"
#include "reports/analysis/speed.hpp"
#include "reports/baseline/setup.hpp"
#include "reports/store/report.hpp"
#include "reports/store/result.hpp"

namespace fftcheck {

// Tells a real change in a case's error from the scatter that any reordering of its sums causes.
//
// The L2 error in units of roundoff, or a probe's worst error in ULP; NaN if there is none.
double comparable_error(const Result& result);

// The least ratio of two errors that is not scatter.
double drift_threshold(const Case& c);

enum class Drift { none, worse, better };

// Both errors are comparable_error()s of the case called `name`, on the same input.
Drift drift_between(std::string_view name, double before, double after);

// after / before, with errors below that of one rounding counted as that.
double error_ratio(double before, double after);

// Each case gets the first of these that is true of it.
enum class Change {
  new_failure,
  lost_coverage,
  fixed,
  still_failing,
  drift,     // it passes in both runs, with a larger error
  improved,  // or with a smaller one
  changed_bits,
};
constexpr std::array<std::string_view, 7> enum_names(Change /*tag*/) {
  return {"new-failure", "lost-coverage", "fixed",       "still-failing",
          "drift",       "improved",      "changed-bits"};
}

struct CaseChange {
  std::string name;
  Change change;
  std::optional<Outcome> before;  // nothing if the old run lacks the case
  Outcome after;
  double error_before, error_after;  // see comparable_error(); NaN if there is none
  // The two signatures, if it is still_failing and they differ. That decides no exit code.
  std::string failure_before, failure_after;

  bool fails_in_new_way() const { return failure_before != failure_after; }
};

// A case that the library now computes with other code. That is no fault, but it is where faults
// come.
struct PathChange {
  std::string name;
  std::uint32_t before, after;  // routes of TargetDiff::paths
};

struct CaseTimeChange {
  std::string name;
  TimeChange time;
  std::uint32_t route_before, route_after;  // 0 where the paths cannot be compared
};

// Of the cases that passed in both runs.
struct SpeedDiff {
  std::uint64_t compared = 0, untimed = 0;
  std::uint64_t rough = 0;  // not found slower, but a notable_slowdown would not have been either
  std::uint64_t noise_assumed = 0;
  std::vector<CaseTimeChange> changes;  // beyond the noise; from most slowed to most sped up

  std::uint64_t count(Pace pace) const;
};

struct TargetDiff {
  SavedReport before, after;
  std::vector<FactChange> environment;
  std::vector<CaseChange> changes;  // all of them, in the order of the new run
  std::vector<ResultGroup> groups;  // the new run's, with the old one as its baseline
  std::vector<PathChange> changed_paths;
  PathTable paths;

  std::uint64_t compared = 0;      // judged in the old run, and run in the new
  std::uint64_t only_before = 0;   // judged in the old run, and not run in the new
  std::uint64_t only_after = 0;    // judged in the new run alone
  std::uint64_t other_input = 0;   // whose input bits differ, so errors and bits say nothing
  std::uint64_t changed_bits = 0;  // same input and another output, whatever else changed
  std::uint64_t passing = 0;       // of those compared, in the new run
  std::uint64_t accuracy_compared = 0;
  SpeedDiff speed;

  std::uint64_t count(Change change) const;
  std::uint64_t failing_in_new_way() const;
  // Whether the new run has an older version of the same driver, toolkit or library.
  bool goes_back() const;
};

struct DiffOptions {
  bool across = false;  // pair different devices or back ends
  bool fail_on_drift = false;
  bool fail_on_slowdown = false;
};

struct RunDiff {
  ExitCode code = ExitCode::ok;
  std::vector<TargetDiff> targets;
  std::vector<std::string> gaps;   // why the comparison proves too little
  std::vector<std::string> notes;  // worth knowing, and no fault

  std::uint64_t count(Change change) const;
  std::uint64_t count(Pace pace) const;
};

// Throws UsageError if no target of one run has a counterpart in the other.
RunDiff diff_runs(const std::vector<SavedReport>& before, const std::vector<SavedReport>& after,
                  const DiffOptions& options);

// Key fields first, then the settings that decide verdicts, then the environment.
std::vector<FactChange> changed_facts(const ReportHeader& before, const ReportHeader& after);

}  // namespace fftcheck
