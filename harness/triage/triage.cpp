#include "harness/triage/triage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "cases/options/name.hpp"
#include "core/os/interrupt.hpp"
#include "core/os/system.hpp"
#include "core/text.hpp"
#include "harness/repro/bundle.hpp"
#include "harness/repro/earlier_run.hpp"
#include "reports/analysis/run_verdict.hpp"
#include "reports/catalogue/catalogue.hpp"
#include "reports/store/failure_signature.hpp"

namespace fftcheck::triage {
namespace {

// No experiment starts in the last part of the budget, so that those under way can end.
constexpr double share_to_plan = 0.95;
constexpr std::size_t longest_folder_name = 60;

// Interrupts this process at a given time, even in the middle of an experiment that hangs.
class Alarm {
 public:
  explicit Alarm(Deadline at)
      : waiting_(std::async(std::launch::async, [this, at] {
          while (!cancelled_ && !os::interrupted()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            rang_ = Clock::now() > at;
            if (rang_) os::interrupt();
          }
        })) {}
  ~Alarm() { cancelled_ = true; }

  bool has_rung() const { return rang_; }

 private:
  std::atomic<bool> cancelled_ = false, rang_ = false;
  std::future<void> waiting_;  // its destructor waits
};

Deadline share_of_time(Deadline end, std::size_t parts) {
  const auto now = Clock::now();
  return now + (end - now) / static_cast<std::int64_t>(parts);
}

class Triage {
 public:
  Triage(const Options& options, const std::function<void(const std::string&)>& say)
      : options_(options),
        say_(say),
        end_(after_seconds(share_to_plan * options.budget)),
        stop_(after_seconds(options.budget)),
        reports_(open_reports(options.from.run)),
        state_{options.from.run} {}

  State run() && {
    const auto chosen = repro::chosen_reports(reports_, options_.from.given);
    for (const SavedReport& report : chosen) read(report);
    state_.gaps = judge_run(chosen).gaps;
    os::make_folder(options_.out);
    write_index(state_, options_.out);
    const Alarm alarm(stop_);
    try {
      for (TargetTriage& target : state_.targets) open(target);
      for (const bool new_ones : {true, false}) work_on(new_ones);
      const auto is_open = [](const TargetTriage& target) {
        return target.here.target && (target.sorting->has_work(true) ||
                                      target.sorting->has_work(false) || lacks_bundle(target));
      };
      state_.ending =
          std::ranges::any_of(state_.targets, is_open) ? Ending::budget : Ending::complete;
    } catch (const Interrupted&) {
      state_.ending = alarm.has_rung() ? Ending::budget : Ending::interrupted;
    }
    write_index(state_, options_.out);
    return std::move(state_);
  }

 private:
  static bool lacks_bundle(const TargetTriage& target) {
    return std::ranges::any_of(target.sorting->faults(),
                               [](const Fault& fault) { return fault.bundles.empty(); });
  }

  void read(const SavedReport& report) {
    bool has_failure = false;
    report.for_each_result([&](Result&& result) {
      has_failure |= is_failure(result.outcome, report.header.run.strict);
      state_.lost_coverage += result.baseline.standing == Standing::lost_coverage ? 1 : 0;
    });
    if (!has_failure) return;
    TargetTriage& target = state_.targets.emplace_back(TargetTriage{report.header});
    target.settings = investigation_settings(options_.from.given, "", report.header.run.max_ulp);
    target.sorting.emplace(report, options_.earlier);
    target.why_not_compared = repro::why_not_compared(options_.earlier, report.header.key);
  }

  void open(TargetTriage& target) {
    target.here = repro::reopen(target.header, options_.from);
    for (const std::string& words : {target.here.why_not, target.here.other_build, target.here.note,
                                     target.why_not_compared}) {
      if (!words.empty()) say_(fmt::format("{}: {}", label(target.header.key), words));
    }
    if (target.here.target)
      target.sorting->use(*target.here.target, target.settings, target.here.other_build.empty());
  }

  template <class Work>
  void unless_lost(TargetTriage& target, Work work) {
    try {
      if (target.here.target) work();
    } catch (const InconclusiveError& error) {
      os::throw_if_interrupted();
      target.here.target.reset();
      target.here.why_not = fmt::format("The target was lost on the way: {}.", error.what());
    }
    write_index(state_, options_.out);
  }

  // Sorting gets half of the time that is left, and then the faults that it found get theirs.
  void work_on(bool new_ones) {
    const auto announce = [&](const Fault& fault) {
      say_(fmt::format("Found {}: {}", fault.smallest.name, signature_of(fault.smallest)));
      write_index(state_, options_.out);
    };
    if (!with_work(new_ones).empty())
      say_(fmt::format("Sorting the {} failures", new_ones ? "new" : "old"));
    for (bool more = true; more && Clock::now() < end_;) {
      std::vector<TargetTriage*> busy = with_work(new_ones);
      const Deadline half = std::min(end_, share_of_time(end_, 2) + std::chrono::seconds(1));
      for (std::size_t left = busy.size(); TargetTriage * target : busy) {
        unless_lost(*target,
                    [&] { target->sorting->sort(new_ones, share_of_time(half, left), announce); });
        --left;
      }
      more = !with_work(new_ones).empty();
      investigate_all(more);
    }
  }

  std::vector<TargetTriage*> with_work(bool new_ones) {
    std::vector<TargetTriage*> busy;
    for (TargetTriage& target : state_.targets) {
      if (target.here.target && target.sorting->has_work(new_ones)) busy.push_back(&target);
    }
    return busy;
  }

  void investigate_all(bool keep_some_time) {
    std::vector<std::pair<TargetTriage*, Fault*>> waiting;
    for (TargetTriage& target : state_.targets) {
      for (Fault& fault : target.sorting->faults()) {
        if (fault.bundles.empty()) waiting.emplace_back(&target, &fault);
      }
    }
    std::ranges::stable_sort(waiting, {}, [](const auto& each) {
      const Result& result = each.second->smallest;
      return std::pair(result.outcome == Outcome::timeout, !result.known_bug.empty());
    });
    std::size_t left = waiting.size() + (keep_some_time ? 1 : 0);
    for (const auto& each : waiting) {
      if (Clock::now() > end_) return;
      const Deadline deadline = share_of_time(end_, left-- * (options_.versions.empty() ? 1 : 2));
      unless_lost(*each.first, [&] { investigate(*each.first, *each.second, deadline); });
    }
  }

  std::string free_folder(const std::string& name) const {
    const std::string stem = slug(name).substr(0, longest_folder_name);
    for (int attempt = 1;; ++attempt) {
      // Windows drops a final dot.
      std::string folder = stem.substr(0, stem.find_last_not_of(".-") + 1) +
                           (attempt > 1 ? fmt::format("-no{}", attempt) : "");
      if (!std::filesystem::exists(options_.out / folder)) return folder;
    }
  }

  void investigate(TargetTriage& owner, Fault& fault, Deadline deadline) {
    Target& target = owner.here.target.value();
    const Case c = fault.ends.front();
    say_("Investigating " + case_name(c));
    repro::Inquiry inquiry{owner.here.choice, owner.settings, deadline, false, options_.versions};
    inquiry.settings.keep_data = true;
    Trial trial;
    for (int attempt = 0; attempt < tries_to_reproduce && !is_symptom(trial.result()); ++attempt) {
      trial = CaseRunner(target, inquiry.settings).judge(c, os::usable_cores());
      os::throw_if_interrupted();
    }
    Result result = trial.result();
    if (!is_symptom(result)) {
      fault.bundles.push_back({"", "its case did not fail again when the bundle was to be made"});
      return;
    }
    recognise(target.device.key, result);
    const auto reproduction =
        repro::make_reproduction(c, target, result, std::move(trial), inquiry.settings);
    const auto program = repro::generate_program(reproduction);
    std::vector<std::string> names;
    for (const Failure* member : fault.members) names.push_back(member->result.name);
    auto evidence = repro::recall(result.name, names, owner.header, reports_, options_.earlier);
    evidence.other_build = owner.here.other_build;

    // It is written before it is explained too, in case the time ends meanwhile.
    const std::string folder = free_folder(result.name);
    repro::write_files(options_.out / folder, repro::bundle_files(reproduction, program, evidence));
    Bundle& bundle = fault.bundles.emplace_back(Bundle{folder, "", !program.source.empty()});
    write_index(state_, options_.out);

    repro::investigate(evidence, c, reproduction, target, inquiry, say_);
    for (const auto& [name, bytes] : repro::bundle_files(reproduction, program, evidence)) {
      os::make_folder((options_.out / folder / name).parent_path());
      os::write_file(options_.out / folder / name, bytes);
    }
    bundle.is_explained = true;
    bundle.was_cut_short = evidence.explanation && evidence.explanation->cut_short;
    bundle.has_kernel_program = evidence.has_kernel_program();
    bundle.blame = repro::blame_of(evidence, reproduction);
    if (evidence.bisection) bundle.first_bad_version = evidence.bisection->bad;
  }

  const Options& options_;
  const std::function<void(const std::string&)>& say_;
  Deadline end_, stop_;
  std::vector<SavedReport> reports_;
  State state_;
};

}  // namespace

bool State::has_work_left() const {
  return ending != Ending::complete || std::ranges::any_of(targets, [](const TargetTriage& target) {
           return !target.here.target || !target.sorting->unsorted().empty();
         });
}

State triage(const Options& options, const std::function<void(const std::string&)>& say) {
  return Triage(options, say).run();
}

}  // namespace fftcheck::triage
