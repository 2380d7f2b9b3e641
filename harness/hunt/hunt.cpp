#include "harness/hunt/hunt.hpp"

#include <fmt/core.h>

#include "cases/suite/cost.hpp"
#include "core/text.hpp"
#include "harness/hunt/corpus.hpp"
#include "harness/hunt/search.hpp"
#include "harness/run/progress.hpp"
#include "harness/run/supervisor.hpp"

namespace fftcheck::hunt {
namespace {

// A failure that is never shrunk stands as a fault of its own, which a baseline cannot know. So a
// hunt that has found any starts nothing new in the last part of its budget.
constexpr double most_for_last_shrinks = 0.1;
constexpr double seconds_between_saves = 60;
constexpr std::size_t most_accepted_cases = 200, most_starting_cases = 100'000;
constexpr std::size_t faults_shown_live = 40;

// The hunt on one target, with its place in the run.
struct Party {
  const Target& target;
  int id;  // in the journal
  Corpus* corpus;
  std::unique_ptr<Search> search;
  std::map<std::uint64_t, std::string> unfinished;  // by an earlier attempt
  std::set<std::uint64_t> free_indices;             // that scouts have given back
  std::uint64_t jobs = 0;
  bool ran_dry = false;
};

class Hunt : public Workload {
 public:
  explicit Hunt(const RunRecord& record) : options_(record.options), run_id_(record.id) {
    if (!options_.budget)
      throw UsageError("a hunt has no end; give --budget, such as --budget 10m");
    SelectionSpec start = options_.selection;
    for (auto& filter : options_.selection.filters) filter = lower(trim(filter));
    // The seed is the hunt's own, and all shards must have the same fingerprint.
    start.seed = 0;
    Selection selection(start);
    fingerprint_ = to_hex(
        hash_text(fmt::format("hunt {} {}", options_.selection.seed, selection.fingerprint())));
    if (selection.endless())
      throw UsageError("a hunt draws its own cases; leave out --suite random");
    if (start.cases.empty() && start.suites.empty()) return;
    while (auto selected = selection.next()) {
      if (selected->c.input.kind == InputKind::file)
        throw UsageError(
            "a hunt changes shapes, so it cannot start from input=file; leave that out");
      first_.push_back(std::move(selected->c));
      if (first_.size() > most_starting_cases)
        throw UsageError(
            fmt::format("a hunt starts from at most {} cases; name fewer, or add --filter",
                        most_starting_cases));
    }
  }

  void begin(RunContext& run, const std::vector<Target>& targets, Progress& progress) override {
    run_ = &run;
    progress_ = &progress;
    run.spare_reruns = true;
    // A limit in ULP could fall between the screen's answer and the reference's.
    run.settings.references.screen = !options_.max_ulp;
    for (const Target& target : targets) {
      const TargetKey& key = target.device.key;
      if (target.environment.contains("paths")) {
        progress.note(fmt::format("{} gives no paths, so the hunt has no guidance there: {}",
                                  label(key), target.environment.at("paths").at("missing")));
      }
      Corpus* corpus =
          options_.corpus.empty()
              ? nullptr
              : &corpora_.try_emplace(key.backend, options_.corpus, key.backend, run_id_)
                     .first->second;
      Party& party =
          parties_.emplace_back(Party{target, run.journal.target(key, target.environment), corpus});
      party.search = std::make_unique<Search>(
          settings_for(party), [this, &party](const auto& failure) { announce(party, failure); });
      catch_up(party);
    }
    show_findings();
  }

  void set_deadline(Deadline deadline) override { deadline_ = deadline; }

  std::optional<Job> next() override { return next_for(0); }

  std::optional<Job> next_for(std::size_t target) override {
    Party& party = parties_.at(target);
    if (const auto earlier = party.unfinished.extract(
            party.unfinished.empty() ? 0 : party.unfinished.begin()->first))
      return job_of(parse_case(earlier.mapped()), earlier.key(), target);
    if (party.ran_dry) return std::nullopt;
    Search& search = *party.search;
    const double kept =
        std::min(search.seconds_to_shrink(), most_for_last_shrinks * options_.budget.value());
    const bool ending = after_seconds(kept) > deadline_ &&
                        (search.faults().size() > 0 || search.faults().is_shrinking());
    auto wanted = search.next(ending);
    out_of_time_ |= ending;
    party.ran_dry = !wanted && !search.awaits_results();
    if (!wanted) return std::nullopt;
    Job job = job_of(std::move(wanted->c), take_index(party), target);
    job.scout = wanted->scout;
    return job;
  }

  bool awaits_results() const override {
    return std::any_of(parties_.begin(), parties_.end(),
                       [](const Party& party) { return !party.ran_dry; });
  }

  void finished(std::size_t target, const Settled& settled) override {
    Party& party = parties_.at(target);
    const Case& c = std::get<Case>(settled.job.subject);
    const Result* result = settled.result ? &*settled.result : nullptr;
    if (settled.job.scout) {
      party.free_indices.insert(settled.job.index);
      party.search->learn_of_scout(c, result, settled.seconds);
    } else {
      party.search->learn(c, result, settled.seconds);
    }
    show_findings();
    if (since_saved_.seconds() > seconds_between_saves) save_corpora();
  }

  void end() override {
    for (Party& party : parties_) {
      party.search->faults().settle();
      for (const auto& [failure, smallest, stand_in] : party.search->faults().sorted()) {
        Result result = run_->journal.finished_result(party.id, failure.index).value();
        const auto names = std::pair(case_name(smallest.c), case_name(stand_in.c));
        if (std::pair(result.fault, result.stand_in) == names) continue;
        std::tie(result.fault, result.stand_in) = names;
        run_->journal.finished(party.id, result);
      }
      list_as_not_run(party);
      if (party.jobs == 0 && party.ran_dry)
        progress_->note(
            "No case that a hunt draws matches --filter; a filter must match the whole name, as "
            "'r2c/f32/*' does");
    }
    save_corpora();
  }

  bool cut_short() const override { return out_of_time_; }
  Size size_on(const DeviceInfo& /*device*/) const override { return {}; }
  std::string fingerprint() const override { return fingerprint_; }

 private:
  static Job job_of(Case c, std::uint64_t index, std::size_t target) {
    const auto cost = static_cast<double>(estimated_cost(c));
    return {index, case_name(c), std::move(c), cost, hunt_suite, target};
  }

  // Shards take turns with the indices, so that they can be merged.
  std::uint64_t take_index(Party& party) const {
    const SelectionSpec& selection = options_.selection;
    if (party.free_indices.empty()) return party.jobs++ * selection.shards + selection.shard - 1;
    return party.free_indices.extract(party.free_indices.begin()).value();
  }

  // Someone who names cases must not believe that they passed. If the hunt ended for another reason
  // than its budget, its report says so, and --resume tries them.
  void list_as_not_run(Party& party) {
    if (!out_of_time_ && Clock::now() < deadline_) return;
    while (const auto c = party.search->take_starting_case()) {
      party.search->expect(*c);
      run_->journal.not_run(party.id, take_index(party), case_name(*c), past_budget_message);
    }
  }

  SearchSettings settings_for(const Party& party) const {
    const SelectionSpec& selection = options_.selection;
    SearchSettings settings{.filters = selection.filters,
                            .budget = options_.budget.value(),
                            .strict = options_.strict,
                            .has_company = selection.shard > 1,
                            .first = first_,
                            .features = party.target.features,
                            .checker = party.target.checker};
    // With a new corpus comes a new stream, so that one night does not repeat the last.
    settings.seed = hash_text(fmt::format("{} {} {}", selection.seed, selection.shard,
                                          run_->journal.finished_count(party.id)));
    if (party.corpus != nullptr) {
      settings.first.insert(settings.first.begin(), party.corpus->faults().begin(),
                            party.corpus->faults().end());
      settings.parents = party.corpus->cases();
      settings.has_company |= !settings.parents.empty();
      for (const Case& c : settings.parents) {
        settings.seed += key_of(c);
        if (static_cast<int>(key_of(c) % selection.shards) + 1 == selection.shard)
          settings.corpus.push_back(c);
      }
    }
    if (run_->baseline == nullptr) return settings;
    for (const auto& name : run_->baseline->named_failures(party.target.device.key)) {
      const auto c = case_of(name);
      // The largest cases of a nightly run would take a hunt's whole budget.
      if (c && c->input.kind != InputKind::file && elements(*c) <= 1 << 24)
        settings.accepted.push_back(*c);
    }
    std::stable_sort(settings.accepted.begin(), settings.accepted.end(),
                     [](const Case& a, const Case& b) { return elements(a) < elements(b); });
    settings.accepted.resize(std::min(settings.accepted.size(), most_accepted_cases));
    return settings;
  }

  // A resumed hunt learns all that it knew from its journal.
  void catch_up(Party& party) {
    const auto pass_index = [&](std::uint64_t index) {
      party.jobs = std::max(party.jobs, index / options_.selection.shards + 1);
    };
    party.unfinished = run_->journal.unfinished_names(party.id);
    run_->journal.for_each_finished(party.id, [&](Result&& result) {
      pass_index(result.index);
      if (result.outcome == Outcome::not_run) {
        party.unfinished[result.index] = result.name;
      } else {
        party.search->learn(parse_case(result.name), &result, 0);
      }
    });
    for (const auto& [index, name] : party.unfinished) {
      pass_index(index);
      party.search->expect(parse_case(name));
    }
  }

  void announce(const Party& party, const FaultBook::Failure& failure) {
    if (failure.known || ++announced_ > faults_shown_live) return;
    const Result result = run_->journal.finished_result(party.id, failure.index).value();
    progress_->note(fmt::format("Found {}: {} ({})", result.name, symptom_of(result),
                                label(party.target.device.key)));
  }

  void show_findings() {
    std::uint64_t paths = 0, faults = 0;
    for (const Party& party : parties_) {
      paths += party.search->paths().size();
      faults += party.search->faults().size();
    }
    progress_->set_findings(count_of(paths, "path") + ", " + count_of(faults, "fault"));
  }

  void save_corpora() {
    since_saved_ = {};
    for (auto& [backend, corpus] : corpora_) {
      std::set<std::string> faults, cases;
      // A fault that has been mended is worth trying on every later version.
      for (const Case& c : corpus.faults()) faults.insert(case_name(c));
      for (const Party& party : parties_) {
        if (party.corpus != &corpus) continue;
        for (const auto& [failure, smallest, stand_in] : party.search->faults().sorted()) {
          if (&failure == &smallest && !failure.flaky) faults.insert(case_name(failure.c));
        }
        for (auto& name : party.search->paths().worth_keeping()) cases.insert(std::move(name));
        // Only a case whose paths have been seen tonight can be known to add nothing.
        for (const Case& c : corpus.cases()) {
          if (!party.search->knows_paths_of(c)) cases.insert(case_name(c));
        }
      }
      corpus.save(faults, cases);
    }
  }

  RunOptions options_;
  std::string run_id_, fingerprint_;
  std::vector<Case> first_;
  RunContext* run_ = nullptr;
  Progress* progress_ = nullptr;
  std::map<std::string, Corpus> corpora_;  // by back end
  std::deque<Party> parties_;
  Deadline deadline_;
  Stopwatch since_saved_;
  std::size_t announced_ = 0;
  bool out_of_time_ = false;
};

}  // namespace

std::unique_ptr<Workload> make_hunt(const RunRecord& record) {
  return std::make_unique<Hunt>(record);
}

}  // namespace fftcheck::hunt
