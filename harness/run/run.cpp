#include "harness/run/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "core/hash.hpp"
#include "core/os/system.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "harness/run/scheduler.hpp"
#include "harness/run/workload.hpp"
#include "reports/catalogue/catalogue.hpp"

namespace fftcheck {
namespace {

bool is_probing(const RunOptions& options) { return options.targets.purpose == Purpose::probes; }

std::unique_ptr<Workload> workload_for(const RunRecord& record) {
  const RunOptions& options = record.options;
  if (is_probing(options)) return std::make_unique<ProbeWorkload>(options);
  return case_workload(options);
}

RunInfo describe_run(const RunRecord& record) {
  const RunOptions& options = record.options;
  RunInfo info;
  info.started = record.started;
  for (const auto& suite : options.selection.suites)
    info.suites.push_back(std::filesystem::path(suite).filename().string());
  if (info.suites.empty() && options.selection.cases.empty() && !options.hunt)
    info.suites = {is_probing(options) ? "probes" : "smoke"};
  info.hunt = options.hunt;
  info.filters = options.selection.filters;
  info.seed = options.selection.seed;
  info.selection = record.fingerprint;
  info.shard = options.selection.shard;
  info.shards = options.selection.shards;
  info.strict = options.strict;
  info.max_ulp = options.max_ulp;
  info.with_baseline = !options.baseline.empty();
  if (!record.id.empty()) info.ids = {record.id};
  const TargetChoice& choice = options.targets;
  if (choice.backends.empty() && choice.workers.empty())
    info.default_backends = known_backends(choice.purpose);
  std::erase_if(info.default_backends, runs_only_if_named);
  info.every_card =
      std::all_of(choice.devices.begin(), choice.devices.end(), [](const auto& device) {
        const std::string word = lower(trim(device));
        return word == "gpu" || word == "all";
      });
  return info;
}

std::string new_run_id() {
  std::random_device random;
  return to_hex(std::uniform_int_distribution<std::uint64_t>()(random));
}

// Of a target that only the journal still knows. Taking it for a GPU never excuses a missing
// result.
DeviceInfo device_in(const TargetKey& key, const Environment& environment) {
  return {.key = key,
          .gpu = true,
          .details = environment.contains("device") ? environment.at("device") : Facts{}};
}

bool began_with(const SelectionSpec& selection, const RunRecord& earlier) {
  try {
    return earlier.fingerprint.starts_with(Selection(selection).fingerprint());
  } catch (const UsageError&) {
    return false;  // that edition lacks one of the suites
  }
}

class Run {
 public:
  Run(RunOptions options, MakeWorkload make_workload)
      : record_{std::move(options), "", utc_now(), new_run_id()},
        make_workload_(std::move(make_workload)) {}

  FinishedRun execute() {
    RunOptions& options = record_.options;
    known_bugs();  // a bad file must stop the run now, and not at its first failure
    const std::optional<RunRecord> earlier = resume();
    options.selection.coverage_first = options.budget.has_value();
    check_backend_names(options.targets.backends, options.targets.purpose);
    select(earlier);
    if (earlier) check_same_run(record_, *earlier);
    if (!options.baseline.empty()) baseline_.emplace(options.baseline);
    if (baseline_ && earlier) baseline_->refuse_if_own(describe_run(record_), options.out);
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
      if (is_probing(options) || (options.hunt && options.budget) ||
          !options.selection.cases.empty() || !options.selection.suites.empty())
        return std::nullopt;
      throw UsageError(
          fmt::format("{} holds no run to resume; check the folder, or {} to start one",
                      in_quotes(options.out), options.hunt ? "give --budget" : "name a suite"));
    }
    folder_.emplace(options.out, true);
    journal_.emplace(folder_->path(), "", os::boot_id());
    RunRecord earlier = decode_run(journal_->settings());
    options = complete_for_resume(options, earlier.options);
    record_.started = earlier.started;
    record_.id = earlier.id;
    return earlier;
  }

  void select(const std::optional<RunRecord>& earlier) {
    SelectionSpec& selection = record_.options.selection;
    // A run that began before the built-in suites grew goes on with the cases that it began with.
    if (earlier && !is_probing(record_.options) && !record_.options.hunt) {
      selection.edition = Edition::first_release;
      if (!began_with(selection, *earlier)) selection.edition = Edition::current;
    }
    const Stopwatch watch;
    workload_ = make_workload_(record_);
    seconds_selecting_ = watch.seconds();
    record_.fingerprint = workload_->fingerprint();
  }

  void check_targets() {
    if (journal_) check_same_drivers(*journal_, targets_.found);
    std::vector<TargetKey> keys;
    for (const Target& target : targets_.found) keys.push_back(target.device.key);
    if (!baseline_) return;
    baseline_->require_match(keys);
    const auto [gaps, notes] = baseline_->shortfall(describe_run(record_), keys);
    targets_.gaps.insert(targets_.gaps.end(), gaps.begin(), gaps.end());
    targets_.notes.insert(targets_.notes.end(), notes.begin(), notes.end());
  }

  std::vector<Ending> run_cases() {
    const RunOptions& options = record_.options;
    RunContext context{*journal_,      baseline(),   settings_,
                       options.strict, options.jobs, os::usable_cores()};
    context.settings.timeout = options.targets.timeout;
    context.settings.max_ulp = options.max_ulp;
    context.settings.time = options.time;
    context.settings.input = workload_->input();
    if (options.jobs > 1)
      context.settings.references.helpers = std::make_shared<ReferenceHelpers>();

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
             : "as many cases as the budget allows",
        count_of(target_count, "target"), count_of(options.jobs, "job"), folder_->path().string()));
    std::uint64_t kept = 0;
    for (const auto& [key, environment] : journal_->targets())
      kept += journal_->finished_count(journal_->target(key, environment));
    if (kept > 0)
      progress.note(
          fmt::format("Keeping {} from the run of {}", count_of(kept, "result"), record_.started));
    const auto deadline = options.budget
                              ? std::optional(after_seconds(*options.budget - seconds_selecting_))
                              : std::nullopt;
    if (deadline) workload_->set_deadline(*deadline);
    workload_->begin(context, targets_.found, progress);
    auto endings =
        schedule(context, targets_.found, *workload_, deadline, most.has_value(), progress);
    workload_->end();
    return endings;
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
      if (baseline_) info.baseline_setup = baseline_->setup_for(key);
      info.named = present && now->named;
      info.gpu = present && now->device.gpu;
      info.cpu_fallback = present && now->cpu_fallback;
      // A target of an earlier attempt that is gone now is lost, unless it had finished.
      info.ending = present ? endings[now - targets_.found.begin()]
                    : journal_->finished_count(id) == info.selected ? Ending::complete
                                                                    : Ending::device_lost;
      finished.reports.push_back(journal_->write_report(id, info, assessment_by(baseline())));
    }
    return finished;
  }

  const Baseline* baseline() const { return baseline_ ? &*baseline_ : nullptr; }

  Stopwatch watch_;
  RunRecord record_;
  MakeWorkload make_workload_;
  double seconds_selecting_ = 0;
  std::unique_ptr<Workload> workload_;
  std::optional<Baseline> baseline_;
  std::optional<RunFolder> folder_;
  std::optional<Journal> journal_;
  TrialSettings settings_;
  Targets targets_;
};

}  // namespace

FinishedRun execute_run(RunOptions options, const MakeWorkload& make_workload) {
  return Run(std::move(options), make_workload ? make_workload : workload_for).execute();
}

}  // namespace fftcheck
