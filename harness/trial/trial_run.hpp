// The life of one plan on a worker: it is made, run as the case says, judged and released.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "harness/trial/leak.hpp"
#include "harness/trial/step_run.hpp"
#include "harness/trial/timing.hpp"
#include "harness/trial/trial.hpp"
#include "harness/trial/work_area.hpp"

namespace fftcheck {

class TrialRun {
 public:
  TrialRun(WorkerClient& worker, const Case& c, const CaseSplit& pieces,
           const TrialSettings& settings, int threads, Trial& trial)
      : worker_(worker),
        case_(c),
        pieces_(pieces),
        settings_(settings),
        threads_(threads),
        trial_(trial),
        findings_(settings.max_ulp) {}

  void run() {
    if (case_.replan > 0) replan();
    plan(false);
    try {
      run_all(*first_);
    } catch (...) {
      conclude_early();
      throw;
    }
    finish();
  }

  // The parts of run(), for a case that is one of a pair.
  void plan(bool beside) {
    worker_.begin_plan(case_, {settings_.keep_data}, beside);
    if (case_.input.kind == InputKind::file) given_ = settings_.input->values_for(case_);
    first_.emplace(case_, 0, pieces_, settings_.references, given_).prepare(threads_);
    PlanReply plan = worker_.finish_plan(case_);
    Result& result = trial_.evidence.measured;
    result.plan_seconds = plan.seconds;
    result.settings.merge(plan.settings);
    if (case_.workarea) result.settings["work_area_bytes"] = std::to_string(plan.work_area_bytes);
    trial_.promises = std::move(plan.promises);
    trial_.kernels = std::move(plan.kernels);
    trial_.script = std::move(plan.script);
    if (plan.work_area_bytes > 0)
      work_area_.emplace(worker_, case_, plan.work_area_bytes).fill_with_poison();
  }

  void run_as(std::string place, std::int64_t repetition) {
    place_ = std::move(place);
    run_once(*first_, repetition);
  }

  void conclude_early() {
    if (!findings_.clean()) conclude();
  }

  void finish() {
    if (!leak_.empty()) findings_.find(Finding::leak, "", leak_);
    conclude();
    if (settings_.time) time();
    worker_.release();
    if (!findings_.clean()) trial_.evidence.measured.log = worker_.take_log();
  }

 private:
  void conclude() {
    if (std::exchange(concluded_, true)) return;
    findings_.record(trial_.evidence);
    trial_.wrong_output = findings_.take_wrong_output();
  }

  void replan() {
    std::vector<std::int64_t> on_host, on_device;
    MemoryInUse in_use;
    for (std::int64_t i = 0; i < case_.replan; ++i) {
      worker_.begin_plan(case_, {});
      worker_.finish_plan(case_);
      worker_.release();
      in_use = worker_.memory();
      on_host.push_back(in_use.host);
      on_device.push_back(in_use.device.value_or(0));
    }
    const Growth host = growth_of(on_host), device = growth_of(on_device);
    Facts& settings = trial_.evidence.measured.settings;
    settings["bytes_kept_per_plan"] = std::to_string(host.bytes / host.plans);
    settings["device_bytes_kept_per_plan"] =
        in_use.device ? std::to_string(device.bytes / device.plans) : "not counted";
    // That count is exact, so it needs no margin.
    trial_.leaks_on_device = device.bytes > 0;
    if (!trial_.leaks_on_device && !host.is_leak()) return;
    const Growth& shown = trial_.leaks_on_device ? device : host;
    leak_ = fmt::format("{} memory grows by about {} bytes each time it is planned and released",
                        trial_.leaks_on_device ? "device" : "host", shown.bytes / shown.plans);
  }

  void run_all(StepData& first) {
    if (case_.queued || case_.threads > 1) {
      std::int64_t judged = 0;
      const auto judge_next = [&](const Observe& observe) {
        judge(first, judged++, nullptr, observe);
      };
      const Promises& promises = trial_.promises[0];
      // Many races are in the first use of something that threads share, so none of that is wasted.
      if (case_.threads > 1)
        observe_all_sets(worker_, pieces_, first, promises, threads_, judge_next);
      for (std::int64_t round = 0; round < case_.repeat / runs_at_once(case_); ++round)
        observe_together(worker_, pieces_, first, promises, threads_, judge_next);
      return;
    }
    for (int repetition = 0; repetition < case_.repeat; ++repetition) {
      if (case_.rebind) worker_.rebind(repetition);
      run_once(first, repetition);
      if (case_.rebind) retire_buffers(first.step(), repetition);
    }
  }

  void retire_buffers(const Step& first, int repetition) {
    poison_buffers(worker_, pieces_, first, threads_);
    for (int earlier = 0; earlier < repetition; ++earlier) {
      worker_.rebind(earlier);
      if (are_still_poison(worker_, pieces_, first, threads_)) continue;
      findings_.find(Finding::out_of_bounds, run_name(repetition),
                     fmt::format("there is a write in the buffers of run {}", earlier + 1));
    }
  }

  std::string run_name(std::int64_t repetition) const {
    return fmt::format("in run {} of {}", repetition + 1, case_.repeat);
  }

  void run_once(StepData& first, std::int64_t repetition) {
    Array<double> forward;
    run_step(first, repetition, case_.roundtrip ? &forward : nullptr);
    // There is no right answer for a transform of garbage, and the forward step has then failed.
    if (!case_.roundtrip || findings_.values_are_garbage()) return;
    StepData second(case_, 1, pieces_, settings_.references, forward);
    if (repetition == 0) second.prepare(threads_);
    run_step(second, repetition, nullptr);
  }

  void run_step(StepData& data, std::int64_t repetition, Array<double>* output) {
    judge(data, repetition, output, [&](auto* values, auto known) {
      return observe_step(worker_, pieces_, data, trial_.promises[data.step().index], threads_,
                          values, known);
    });
  }

  void judge(StepData& data, std::int64_t repetition, Array<double>* output,
             const Observe& observe) {
    const int step = data.step().index;
    const bool keep =
        settings_.keep_data && pieces_.count() == 1 && !pieces_.closed_form() && findings_.clean();
    Array<double> actual;
    if (keep && output == nullptr) output = &actual;
    const bool same_input = step == 0 || last_hash_ == first_hashes_[0];
    const auto known = repetition > 0 && same_input ? first_hashes_[step] : std::nullopt;
    Observation seen = observe(output, known);
    if (work_area_) {
      if (std::string where = work_area_->stray_write(); !where.empty())
        seen.damage.merge({.stray_write = std::move(where), .guard_written = true});
      work_area_->fill_with_poison();
    }
    last_hash_ = seen.output_hash;
    // Once something has been found, the name stays that of the reference which found it.
    if (findings_.clean()) trial_.evidence.measured.reference = data.reference_name();
    // An output that is missing may have gone anywhere.
    trial_.may_have_spoiled_memory |= seen.damage.guard_written || seen.damage.unwritten.count > 0;
    seen.differs_from_first_run = known && known != seen.output_hash && seen.wrong_shape.empty() &&
                                  trial_.promises[step].repeatable;
    if (repetition == 0 && seen.wrong_shape.empty()) note_first_run(step, seen);
    if (keep) {
      const SharedReference reference = data.answer(0, threads_);
      trial_.arrays.resize(step);
      trial_.arrays.push_back({reference->input, reference->expected.high, *output});
    }
    std::vector<std::string> when;
    if (!place_.empty()) when.push_back(place_);
    // Queued runs on the same buffers leave one output between them.
    if (case_.repeat > 1 && case_.threads == 1 && (case_.rebind || !case_.queued))
      when.push_back(run_name(repetition));
    if (case_.threads > 1)
      when.push_back(
          fmt::format("on thread {} of {}", repetition % case_.threads + 1, case_.threads));
    if (case_.roundtrip) when.emplace_back(step == 0 ? "going forward" : "coming back");
    findings_.add(data.step(), std::move(seen), join(when, ", "));
  }

  void note_first_run(int step, const Observation& seen) {
    Result& result = trial_.evidence.measured;
    first_hashes_[step] = seen.output_hash;
    if (step == 0) result.input_hash = to_hex(seen.input_hash);
    if (step == 0) trial_.opening = seen.opening;
    // The factor keeps the two steps' hashes from cancelling.
    result.output_hash =
        to_hex(step == 0 ? seen.output_hash : 3 * *first_hashes_[0] + seen.output_hash);
    result.execute_seconds = result.execute_seconds.value_or(0) + seen.seconds;
  }

  // The judged runs were the warm-up. A run replaces this time, if it gets to its timing rounds.
  void time() {
    trial_.evidence.measured.execute_seconds = time_plan(worker_, case_);
    trial_.evidence.measured.timed = true;
  }

  WorkerClient& worker_;
  const Case& case_;
  const CaseSplit& pieces_;
  const TrialSettings& settings_;
  int threads_;
  Trial& trial_;
  FindingCollector findings_;
  std::array<std::optional<std::uint64_t>, 2> first_hashes_;
  std::uint64_t last_hash_ = 0;
  std::vector<double> given_;
  std::optional<StepData> first_;
  std::optional<WorkArea> work_area_;
  std::string place_, leak_;
  bool concluded_ = false;
};

// The same for the two plans of A+B.
void run_pair(WorkerClient& worker, const Case& c, const CaseSplit& pieces,
              const TrialSettings& settings, int threads, Trial& trial);

}  // namespace fftcheck
