#include "harness/repro/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "cases/options/name.hpp"
#include "core/os/files.hpp"
#include "core/os/system.hpp"
#include "core/text.hpp"
#include "harness/repro/earlier_run.hpp"
#include "reports/analysis/groups.hpp"

namespace fftcheck::repro {
namespace {

// Keeps the case that differs least from a given one, in its traits and then in its size.
class NearestCase {
 public:
  explicit NearestCase(const Case& to) : to_(to), traits_(traits_of(to)) {}

  void offer(const std::string& name) {
    const auto c = case_of(name);
    if (!c || *c == to_ || c->kind != to_.kind) return;
    const double ratio = static_cast<double>(points(*c)) / static_cast<double>(points(to_));
    const double distance =
        static_cast<double>((traits_of(*c) ^ traits_).count()) + std::abs(std::log2(ratio));
    if (!best_.empty() && distance >= least_) return;
    best_ = name;
    least_ = distance;
  }
  const std::string& best() const { return best_; }

 private:
  const Case& to_;
  Traits traits_;
  std::string best_;
  double least_ = 0;
};

std::optional<Regression> regression_in(const SavedReport& earlier, const ReportHeader& own,
                                        const std::string& name,
                                        const std::set<std::string>& names) {
  Regression found{"", earlier.header, changed_setup(setup_of(earlier.header), setup_of(own))};
  earlier.for_each_result([&](Result&& result) {
    if (result.outcome == Outcome::pass && names.contains(result.name) && found.name != name)
      found.name = result.name;
  });
  return found.name.empty() ? std::nullopt : std::optional(std::move(found));
}

// Which one part differs between two texts of versions(), where the second has this library.
Suspect changed_part(const std::string& good, const std::string& bad, const std::string& library) {
  const auto driver_in = [](const std::string& text) { return text.substr(0, text.find(", ")); };
  const auto has_library = [&](const std::string& text) { return text.ends_with(", " + library); };
  const bool same_driver = driver_in(good) == driver_in(bad);
  if (!has_library(bad) || has_library(good) == same_driver) return Suspect::unknown;
  return same_driver ? Suspect::library : Suspect::driver;
}

Blame blame_from_versions(const std::string& good, const std::string& bad, const TargetKey& key) {
  const Suspect part = changed_part(good, bad, one_line(key.library));
  if (part == Suspect::unknown) return {};
  if (part == Suspect::library) {
    return {part,
            "The evidence points at the library: another version of it passes on the same "
            "driver."};
  }
  return {
      part,
      "The evidence points at the driver: the same version of the library passes with another "
      "version of the driver. A kernel that relies on undefined behaviour would look the same."};
}

void add_explanation(Evidence& evidence, const Case& c, const Target& target,
                     const Inquiry& inquiry) {
  TrialSettings settings = inquiry.settings;
  settings.keep_data = false;
  Experimenter experimenter(std::move(settings), inquiry.deadline);
  try {
    evidence.explanation = explain_on(target, c, inquiry.choice, experimenter, inquiry.shrink);
  } catch (const BuildChanged&) {
    throw;
  } catch (const InconclusiveError&) {
    evidence.unexplained =
        "The failure comes and goes: it did not show again when the case was rerun to explain it.";
  }
}

void add_bisection(Evidence& evidence, const Case& c, const Target& target, const Inquiry& inquiry,
                   const std::function<void(const std::string&)>& say) {
  if (inquiry.versions.empty()) return;
  const os::TemporaryFolder scratch;
  BisectJob job{c, inquiry.versions, inquiry.choice, inquiry.settings, 1};
  job.settings.keep_data = false;
  job.state_file = (inquiry.bisection.empty() ? scratch.path() : inquiry.bisection) / "bisect.json";
  job.only_like = target.device.key;
  // A saved search goes on only with the very flags that it began with.
  if (inquiry.bisection.empty()) {
    const TargetKey& key = target.device.key;
    const bool by_command = target.environment.contains("worker");
    job.choice.backends = by_command ? std::vector<std::string>() : std::vector{key.backend};
    if (!by_command) job.choice.workers.clear();
    job.choice.devices = {fmt::format("{}#{}", key.model, key.instance)};
  }
  try {
    evidence.bisection = bisect(job, say);
  } catch (const InconclusiveError& error) {
    evidence.bisection = {error.what()};
    say(fmt::format("Cannot tell: {}", error.what()));
  }
}

}  // namespace

Evidence recall(const std::string& name, std::vector<std::string> others, const ReportHeader& own,
                const std::vector<SavedReport>& run, const std::vector<SavedReport>& earlier) {
  Evidence evidence;
  std::set<std::string> names(others.begin(), others.end());
  names.insert(name);
  std::erase(others, name);
  evidence.others = std::move(others);
  const Case c = parse_case(name);
  NearestCase nearest(c);
  for (const SavedReport& report : run) {
    const bool is_own = report.header.key == own.key;
    report.for_each_result([&](Result&& result) {
      os::throw_if_interrupted();
      if (!is_own) {
        if (result.name == name && is_judged(result.outcome))
          evidence.in_run.push_back({report.header.key, std::move(result)});
      } else if (result.outcome == Outcome::pass) {
        nearest.offer(result.name);
      } else if (names.contains(result.name) && evidence.source.empty() && evidence.note.empty()) {
        evidence.source = result.source;
        evidence.note = result.note;
      }
    });
  }
  evidence.nearest_saved_pass = nearest.best();
  for (const SavedReport& report : earlier) {
    if (!evidence.regression && is_same_target(report.header.key, own.key))
      evidence.regression = regression_in(report, own, name, names);
  }
  return evidence;
}

void investigate(Evidence& evidence, const Case& c, const Reproduction& reproduction,
                 const Target& target, const Inquiry& inquiry,
                 const std::function<void(const std::string&)>& say) {
  const auto is_for_driver = [&] {
    const KnownBug* bug = known_bugs().find(reproduction.result.known_bug);
    const Suspect suspect = blame_of(evidence, reproduction).suspect;
    return suspect == Suspect::driver ||
           (bug != nullptr ? bug->in_driver : suspect == Suspect::driver_or_kernels);
  };
  add_explanation(evidence, c, target, inquiry);
  // After the search, the target's driver may be gone.
  if (is_for_driver() || !inquiry.versions.empty())
    evidence.kernel_program = generate_kernel_program(reproduction, target, inquiry.settings);
  add_bisection(evidence, c, target, inquiry, say);
  if (!is_for_driver()) evidence.kernel_program.reset();
}

Blame blame_of(const Evidence& evidence, const Reproduction& reproduction) {
  const TargetKey& key = reproduction.header.key;
  Blame blame = evidence.explanation ? blame_of(*evidence.explanation) : Blame{};
  const bool is_open =
      blame.suspect == Suspect::unknown || blame.suspect == Suspect::driver_or_kernels;
  if (!is_open && !blame.only_leans) return blame;
  if (is_open && !reproduction.result.known_bug.empty()) blame = {};
  Blame by_versions;
  if (const auto& found = evidence.bisection; found && found->why_not.empty()) {
    by_versions = blame_from_versions(found->good_loaded, found->bad_loaded, key);
  } else if (evidence.regression && evidence.other_build.empty()) {
    by_versions =
        blame_from_versions(versions(evidence.regression->before.key), versions(key), key);
    // Two nights may differ in more than their reports show.
    by_versions.only_leans = true;
  }
  return by_versions.sentence.empty() ? blame : by_versions;
}

std::string nearest_passing_case(const Evidence& evidence) {
  std::string saved = evidence.other_build.empty() ? evidence.nearest_saved_pass : "";
  if (!evidence.explanation) return saved;
  NearestCase nearest(evidence.explanation->subject);
  for (const Experiment& experiment : evidence.explanation->factors) {
    if (experiment.effect == Effect::cured) nearest.offer(experiment.result.name);
  }
  if (!saved.empty()) nearest.offer(saved);
  return nearest.best();
}

}  // namespace fftcheck::repro
