#include "harness/trial/trial.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/call.hpp"
#include "cases/options/name.hpp"
#include "core/hash.hpp"
#include "core/os/system.hpp"
#include "core/text.hpp"
#include "harness/trial/checker_report.hpp"
#include "harness/trial/leak.hpp"
#include "harness/trial/step_run.hpp"
#include "reference/sketch/sketch.hpp"

namespace fftcheck {
namespace {

constexpr int timed_runs = 7;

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
    worker_.set_timeout(timeout_for(case_, settings_.timeout));
    worker_.check_support(case_);
    const Growth growth = case_.replan > 0 ? replan() : Growth{};
    worker_.begin_plan(case_, {settings_.keep_data});
    const std::vector<double> given = case_.input.kind == InputKind::file
                                          ? settings_.input->values_for(case_)
                                          : std::vector<double>();
    StepData first(case_, 0, pieces_, settings_.references, given);
    first.prepare(threads_);
    PlanReply plan = worker_.finish_plan(case_);
    Result& result = trial_.evidence.measured;
    result.plan_seconds = plan.seconds;
    result.settings = std::move(plan.settings);
    if (case_.replan > 0)
      result.settings["bytes_kept_per_plan"] = std::to_string(growth.bytes / growth.plans);
    trial_.promises = std::move(plan.promises);
    trial_.kernels = std::move(plan.kernels);
    trial_.script = std::move(plan.script);

    try {
      run_all(first);
    } catch (...) {
      if (!findings_.clean()) conclude();
      throw;
    }
    if (growth.is_leak()) {
      findings_.find(
          Finding::leak, "",
          fmt::format("host memory grows by about {} bytes each time it is planned and released",
                      growth.bytes / growth.plans));
    }
    conclude();
    if (settings_.time) time();
    worker_.release();
    if (!findings_.clean()) result.log = worker_.take_log();
  }

 private:
  void conclude() {
    findings_.record(trial_.evidence);
    trial_.wrong_output = findings_.take_wrong_output();
  }

  Growth replan() {
    if (settings_.checker != nullptr) {
      WorkerFailure refusal(WorkerFailure::Cause::refused, Stage::plan,
                            "a checker's own memory would pass for a leak; drop --sanitize");
      refusal.status = ReplyStatus::unsupported;
      throw WorkerFailure(refusal);
    }
    std::vector<std::int64_t> in_use(case_.replan);
    for (std::int64_t& bytes : in_use) {
      worker_.begin_plan(case_, {});
      worker_.finish_plan(case_);
      worker_.release();
      bytes = worker_.host_bytes();
    }
    return growth_of(in_use);
  }

  void run_all(StepData& first) {
    if (case_.queued) {
      observe_queued(worker_, pieces_, first, trial_.promises[0], threads_,
                     [&](int set, const Observe& observe) { judge(first, set, nullptr, observe); });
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
    // Queued runs on the same buffers leave one output between them.
    if (case_.repeat > 1 && (case_.rebind || !case_.queued)) when.push_back(run_name(repetition));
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

  // The judged runs were the warm-up. These are not refilled: speed does not depend on the values.
  void time() {
    std::array<double, timed_runs> seconds{};
    for (double& each : seconds)
      each = worker_.execute(0) + (case_.roundtrip ? worker_.execute(1) : 0);
    std::sort(seconds.begin(), seconds.end());
    trial_.evidence.measured.execute_seconds =
        seconds[timed_runs / 2] / static_cast<double>(runs_at_once(case_));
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
};

void hear_checker(const Checker& checker, WorkerClient& worker, Trial& trial) {
  const auto& failure = trial.evidence.failure;
  const std::string log = failure ? failure->log : trial.evidence.measured.log + worker.take_log();
  // It prints only its first few reports, so after any the next case needs another worker.
  trial.may_have_spoiled_memory |= !log.empty();
  if (log.find(checker.gives_up) == log.npos)
    return add_reports(checker, log, trial.evidence.measured);
  // Whatever was found may come from a kernel that it left unfinished.
  trial = {};
  trial.evidence.measured.log = log;
  trial.evidence.own_trouble =
      fmt::format("{} could not check this case, which is not the library's fault", checker.name);
}

}  // namespace

TrialSettings settings_within(std::optional<std::uint64_t> max_bytes) {
  const std::uint64_t total = max_bytes.value_or(os::available_memory_bytes() / 5 * 4);
  const std::uint64_t cached = std::min<std::uint64_t>(total / 8, std::uint64_t{1} << 30);
  // The program itself, the journal's index and the windows that workers share with it.
  const std::uint64_t overhead = std::min<std::uint64_t>(total / 4, std::uint64_t{256} << 20);
  return {.host_bytes = total - cached - overhead,
          .references = {std::make_shared<ReferenceCache>(cached)}};
}

std::future<void> prepare_early(const Case& c, const TrialSettings& settings) {
  if (c.input.kind == InputKind::file || !settings.references.cache->can_hold(c)) return {};
  const CaseSplit pieces(c, settings.host_bytes);
  if (pieces.host_bytes(1) > static_cast<double>(settings.host_bytes)) return {};
  return std::async(std::launch::async, [c, pieces, references = settings.references] {
    StepData(c, 0, pieces, references).prepare(os::usable_cores());
  });
}

double timeout_for(const Case& c, double base) {
  const auto runs = static_cast<double>(runs_at_once(c));
  return base * (1 + runs * static_cast<double>(points(c) * batch_count(c)) * 0x1p-27);
}

Trial run_trial(WorkerClient& worker, const Case& c, const CaseSplit& pieces,
                const TrialSettings& settings, int threads) {
  Trial trial;
  const auto give_up = [&](const std::string& why) {
    if (trial.evidence.measured.findings.empty()) trial = {};
    trial.evidence.own_trouble = why;
  };
  worker.take_log();
  try {
    try {
      TrialRun(worker, c, pieces, settings, threads, trial).run();
    } catch (const WorkerFailure& failure) {
      trial.evidence.failure = failure;
    }
    if (settings.checker != nullptr) hear_checker(*settings.checker, worker, trial);
    // Only now, when the case's arrays are gone, is there memory for it.
    if (trial.wrong_output && !trial.wrong_output->expected.empty() &&
        (!settings.wants_sketch || settings.wants_sketch(c, trial.evidence.measured)))
      trial.evidence.measured.sketch =
          std::make_shared<Sketch>(make_sketch(*trial.wrong_output, threads));
  } catch (const UsageError& error) {
    give_up(error.what());
  } catch (const std::bad_alloc&) {
    give_up("fftcheck ran out of memory; lower --jobs or --max-memory");
  }
  trial.evidence.measured.name = case_name(c);
  trial.evidence.measured.paths = worker.take_paths();
  return trial;
}

}  // namespace fftcheck
