// The journal of a run: JSON lines, appended before each case starts and again when it ends. It is
// the truth from which the reports are made, and what --resume goes by.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "reports/store/report.hpp"

namespace fftcheck {

// How a result stands against a baseline. It is empty where there is none.
using Assess = std::function<BaselineMark(const TargetKey&, const Result&, bool strict)>;

// What earlier attempts left of a case that has no final result.
struct Unfinished {
  int reboots = 0;                      // how often the machine went down while it was running
  std::optional<Result> first_failure;  // seen, but not yet rerun
};

// Safe to use from several threads. A failed write throws InternalError, and so does every later
// one, so nothing is appended after a torn line.
class Journal {
 public:
  // Whether the folder holds a journal with a whole first line.
  static bool exists(const std::filesystem::path& folder);

  // Replays the folder's journal, dropping a torn last line, or starts one with `settings`: JSON
  // text that only the harness reads. The caller holds the folder's lock.
  Journal(const std::filesystem::path& folder, const std::string& settings,
          const std::string& boot_id);
  ~Journal();

  // As given when the journal was started.
  const std::string& settings() const;

  // The number of the target with this key, which is added if it is new.
  int target(const TargetKey& key, const Environment& environment);
  std::vector<std::pair<TargetKey, Environment>> targets() const;

  // Each entry into a case. With `durable` it returns only once all so far is on the disk; threads
  // that ask at the same time share one sync.
  void started(int target, std::uint64_t index, const std::string& name, bool durable);
  // The entry ended with no verdict, and not because the machine went down.
  void abandoned(int target, std::uint64_t index);
  void first_failure(int target, const Result& result);
  void finished(int target, const Result& result);

  // Of its final result, if it has one.
  std::optional<Outcome> outcome(int target, std::uint64_t index) const;
  bool is_finished(int target, std::uint64_t index) const {
    return outcome(target, index).has_value();
  }
  std::uint64_t finished_count(int target) const;
  Unfinished unfinished(int target, std::uint64_t index) const;

  // Every final result, in the order of the indices.
  void for_each_finished(int target, const std::function<void(Result&&)>& visit) const;
  std::optional<Result> finished_result(int target, std::uint64_t index) const;
  // The names of the cases that earlier attempts entered and left without a final result.
  std::map<std::uint64_t, std::string> unfinished_names(int target) const;

  // Lists a case in the report as not run. This is not journaled, so --resume will run it.
  void not_run(int target, std::uint64_t index, const std::string& name, const std::string& why);

  // Writes the target's report, in the order of the selection, replacing an earlier one for its
  // key. A first failure that was never rerun stands as its case's result. The folder reads as a
  // finished run only once every target has a report. Each result's standing is taken afresh from
  // `baseline`.
  SavedReport write_report(int target, const RunInfo& run, const Assess& baseline);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fftcheck
