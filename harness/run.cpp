#include "harness/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/os/system.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "harness/case_workload.hpp"
#include "harness/probe/probe_workload.hpp"
#include "harness/run_folder.hpp"
#include "harness/scheduler.hpp"

namespace fftcheck {
namespace {

bool is_probing(const RunOptions& options) { return options.targets.purpose == Purpose::probes; }

std::unique_ptr<Workload> workload_for(const RunOptions& options) {
  if (is_probing(options)) return std::make_unique<ProbeWorkload>(options);
  return case_workload(options);
}

RunInfo describe_run(const RunRecord& record) {
  const RunOptions& options = record.options;
  RunInfo info;
  info.started = record.started;
  for (const auto& suite : options.selection.suites)
    info.suites.push_back(std::filesystem::path(suite).filename().string());
  if (info.suites.empty() && options.selection.cases.empty())
    info.suites = {is_probing(options) ? "probes" : "smoke"};
  info.filters = options.selection.filters;
  info.seed = options.selection.seed;
  info.selection = record.fingerprint;
  info.shard = options.selection.shard;
  info.shards = options.selection.shards;
  info.strict = options.strict;
  info.max_ulp = options.max_ulp;
  info.with_baseline = !options.baseline.empty();
  return info;
}

// Of a target that only the journal still knows. Taking it for a GPU never excuses a missing
// result.
DeviceInfo device_in(const TargetKey& key, const Environment& environment) {
  return {.key = key,
          .gpu = true,
          .details = environment.contains("device") ? environment.at("device") : Facts{}};
}

class Run {
 public:
  explicit Run(RunOptions options) : record_{std::move(options), "", utc_now()} {}

  FinishedRun execute() {
    RunOptions& options = record_.options;
    const std::optional<RunRecord> earlier = resume();
    options.selection.coverage_first = options.budget.has_value();
    check_backend_names(options.targets.backends, options.targets.purpose);
    workload_ = workload_for(options);
    record_.fingerprint = workload_->fingerprint();
    if (earlier) check_same_run(record_, *earlier);
    if (!options.baseline.empty()) baseline_.emplace(options.baseline);
    // A folder that the user named is checked before the slow start of the workers; a dated one is
    // made only when there is something to put in it.
    if (!folder_ && !options.out.empty()) folder_.emplace(options.out, options.resume);
    settings_ = settings_within(options.max_memory);
    // A driver takes about as long to start as a large reference to compute.
    const auto only = earlier ? std::nullopt : workload_->only_case();
    const auto head_start = only ? prepare_early(*only, settings_) : std::future<void>();
    targets_ = find_targets(options.targets);
    require_some(targets_);
    check_targets();
    if (!folder_) folder_.emplace("", false);
    if (!journal_) journal_.emplace(folder_->path(), encode_run(record_), os::boot_id());
    return write_reports(describe_run(record_), run_cases());
  }

 private:
  std::optional<RunRecord> resume() {
    RunOptions& options = record_.options;
    if (!options.resume) return std::nullopt;
    if (options.out.empty())
      throw UsageError("--resume needs --out, the folder of the run to finish");
    if (!Journal::exists(options.out)) {
      // A job that always passes --resume starts here. Without a selection, it is a mistyped
      // folder.
      if (is_probing(options) || !options.selection.cases.empty() ||
          !options.selection.suites.empty())
        return std::nullopt;
      throw UsageError(
          fmt::format("{} holds no run to resume; check the folder, or name a suite to start one",
                      in_quotes(options.out)));
    }
    folder_.emplace(options.out, true);
    journal_.emplace(folder_->path(), "", os::boot_id());
    RunRecord earlier = decode_run(journal_->settings());
    options = complete_for_resume(options, earlier.options);
    record_.started = earlier.started;
    return earlier;
  }

  void check_targets() {
    if (journal_) check_same_drivers(*journal_, targets_.found);
    std::vector<TargetKey> keys;
    for (const Target& target : targets_.found) keys.push_back(target.device.key);
    if (!baseline_) return;
    baseline_->require_match(keys);
    for (const auto& [name, absent] : baseline_->absent_targets(keys)) {
      if (should_have_run(absent)) {
        targets_.gaps.push_back(
            name +
            ": it is in the baseline, but no longer runs; mend it, or remove it from the baseline");
      } else {
        targets_.notes.push_back(name + ": it is in the baseline, but not in this run");
      }
    }
    const auto& devices = record_.options.targets.devices;
    const bool every_card = std::all_of(devices.begin(), devices.end(), [](const auto& device) {
      const std::string word = lower(trim(device));
      return word == "gpu" || word == "all";
    });
    if (!every_card) return;
    for (const auto& gap : baseline_->missing_cards(keys)) targets_.gaps.push_back(gap);
  }

  // One baseline may serve several machines and jobs. But a default back end that has gone from a
  // card that is still here would otherwise stay unchecked for good.
  bool should_have_run(const Baseline::Absent& absent) const {
    const TargetChoice& choice = record_.options.targets;
    const auto defaults = known_backends(choice.purpose);
    return choice.backends.empty() && choice.workers.empty() &&
           std::find(defaults.begin(), defaults.end(), absent.backend) != defaults.end() &&
           std::any_of(targets_.found.begin(), targets_.found.end(),
                       [&](const Target& t) { return t.device.key.model == absent.model; });
  }

  std::vector<Ending> run_cases() {
    const RunOptions& options = record_.options;
    RunContext context{*journal_,      baseline(),   settings_,
                       options.strict, options.jobs, os::usable_cores()};
    context.settings.timeout = options.targets.timeout;
    context.settings.max_ulp = options.max_ulp;
    context.settings.time = options.time;
    context.settings.input = workload_->input();

    const std::size_t target_count = targets_.found.size();
    std::uint64_t total = 0;
    double cost = 0;
    std::optional<std::uint64_t> most;  // on one target
    for (const Target& target : targets_.found) {
      const Workload::Size size = workload_->size_on(target.device);
      total += size.count.value_or(0);
      cost += size.cost;
      most = std::max(most, size.count);
      if (auto left_out = workload_->left_out_on(target.device); !left_out.empty())
        targets_.notes.push_back(std::move(left_out));
    }
    const bool even = total == most.value_or(0) * target_count;
    Progress progress(total, cost, options.budget, options.strict);
    for (const auto& note : targets_.notes) progress.note("Left out " + note);
    progress.note(fmt::format(
        "{} {} on {} with {}, into {}", options.resume ? "Resuming" : "Running",
        most ? (even ? "" : "up to ") + count_of(*most, is_probing(options) ? "probe" : "case")
             : "random cases",
        count_of(target_count, "target"), count_of(options.jobs, "job"), folder_->path().string()));
    std::uint64_t kept = 0;
    for (const auto& [key, environment] : journal_->targets())
      kept += journal_->finished_count(journal_->target(key, environment));
    if (kept > 0)
      progress.note(
          fmt::format("Keeping {} from the run of {}", count_of(kept, "result"), record_.started));
    const auto deadline =
        options.budget ? std::optional(after_seconds(*options.budget)) : std::nullopt;
    return schedule(context, targets_.found, *workload_, deadline, most.has_value(), progress);
  }

  FinishedRun write_reports(RunInfo info, const std::vector<Ending>& endings) {
    FinishedRun finished{folder_->path()};
    info.gaps = targets_.gaps;
    info.seconds = watch_.seconds();
    for (const auto& [key, environment] : journal_->targets()) {
      const int id = journal_->target(key, environment);
      const auto now =
          std::find_if(targets_.found.begin(), targets_.found.end(),
                       [wanted = key](const Target& t) { return t.device.key == wanted; });
      const bool present = now != targets_.found.end();
      info.selected = workload_->size_on(present ? now->device : device_in(key, environment)).count;
      info.named = present && now->named;
      info.gpu = present && now->device.gpu;
      info.cpu_fallback = present && now->cpu_fallback;
      // A target of an earlier attempt that is gone now is lost, unless it had finished.
      info.ending = present ? endings[now - targets_.found.begin()]
                    : journal_->finished_count(id) == info.selected ? Ending::complete
                                                                    : Ending::device_lost;
      finished.reports.push_back(journal_->write_report(id, info, baseline()));
    }
    return finished;
  }

  const Baseline* baseline() const { return baseline_ ? &*baseline_ : nullptr; }

  Stopwatch watch_;
  RunRecord record_;
  std::unique_ptr<Workload> workload_;
  std::optional<Baseline> baseline_;
  std::optional<RunFolder> folder_;
  std::optional<Journal> journal_;
  TrialSettings settings_;
  Targets targets_;
};

}  // namespace

FinishedRun execute_run(RunOptions options) { return Run(std::move(options)).execute(); }

}  // namespace fftcheck
