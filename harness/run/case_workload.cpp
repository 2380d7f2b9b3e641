#include "harness/run/workload.hpp"

#include <utility>

#include "cases/options/name.hpp"
#include "cases/suite/cost.hpp"
#include "core/os/system.hpp"

namespace fftcheck {
namespace {

// Counting the cases, and choosing which go first, may each take this much of a budget.
constexpr double search_share = 0.1;
// These take a few hundredths of a second, so even the smallest budget allows them.
constexpr std::uint64_t free_search_steps = 20'000;

struct OutOfTime : std::exception {};

// The selection, with the user's data bound to the cases that ask for it. It is walked once at the
// start, so that a mistake anywhere in it shows before a device is touched. Under a budget, that
// walk ends early if the selection is huge.
class Cases : public Workload {
 public:
  explicit Cases(const RunOptions& options)
      : selection_(options.selection), fingerprint_(selection_.fingerprint()) {
    if (!options.input.empty()) input_ = std::make_shared<UserInput>(options.input);
    if (selection_.endless() && !options.budget)
      throw UsageError("the random suite has no end; give --budget or --count");
    if (!selection_.endless()) survey(options);
    if (count_ || !options.budget) return;
    // The selection looks ahead before its first case, and goes on with what it has found by then.
    deadline_ = after_seconds(search_share * *options.budget);
    ahead_ = Cases::next();
    cut_short_ = false;
  }

  std::optional<Job> next() final {
    if (ahead_) return std::exchange(ahead_, std::nullopt);
    try {
      return draw();
    } catch (const OutOfTime&) {
      cut_short_ = true;
      return std::nullopt;
    }
  }

  void set_deadline(Deadline deadline) override {
    // What was counted in a part of the budget can be walked again, if only to list it.
    if (!count_) deadline_ = deadline;
  }
  bool cut_short() const override { return cut_short_; }

  Size size_on(const DeviceInfo& /*device*/) const override { return {count_, cost_}; }
  std::string fingerprint() const override { return fingerprint_; }
  std::shared_ptr<const UserInput> input() const override { return input_; }
  std::optional<Case> only_case() const override { return count_ == 1 ? first_ : std::nullopt; }

 private:
  void survey(const RunOptions& options) {
    const double budget = options.budget.value_or(0);
    const Deadline early = after_seconds(search_share * budget);
    // The data's hash is part of the fingerprint, so there is no run without a case that uses it.
    if (options.budget) deadline_ = input_ ? after_seconds(budget) : early;
    std::uint64_t count = 0;
    std::string input_hash;
    while (const auto job = Cases::next()) {
      os::throw_if_interrupted();
      cost_ += job->cost;
      if (++count == 1) first_ = std::get<Case>(job->subject);
      if (input_hash.empty()) input_hash = std::get<Case>(job->subject).input.hash;
      if (options.budget && !input_hash.empty()) deadline_ = early;
    }
    os::throw_if_interrupted();
    if (!cut_short_) count_ = count;
    if (cut_short_) cost_ = 0;
    if (input_ && input_hash.empty())
      throw UsageError("no case would use --input; add /input=file to the case");
    // Among many shards of a few cases, some are rightly empty.
    if (count_ == 0 && options.selection.shards == 1)
      throw InconclusiveError("no case is selected; check --filter with 'fftcheck list'");
    fingerprint_ += input_hash;
    deadline_.reset();
    selection_.rewind();
    steps_ = 0;
  }

  void check_time() {
    if (++steps_ % 64 != 0 || steps_ < free_search_steps || count_) return;
    if (os::interrupted() || (deadline_ && Clock::now() > *deadline_)) throw OutOfTime();
  }

  std::optional<Job> draw() {
    auto selected = selection_.next([this] { check_time(); });
    if (!selected) return std::nullopt;
    if (selected->c.input.kind == InputKind::file) {
      selected->c = bind_input(selected->c, input_.get());
      selected->name = case_name(selected->c);
    }
    const auto cost = static_cast<double>(estimated_cost(selected->c));
    return Job{.index = selected->index,
               .name = std::move(selected->name),
               .subject = std::move(selected->c),
               .cost = cost,
               .suite = std::move(selected->suite),
               .provenance = std::move(selected->provenance)};
  }

  Selection selection_;
  std::string fingerprint_;
  std::shared_ptr<const UserInput> input_;
  std::optional<std::uint64_t> count_;
  std::optional<Case> first_;
  double cost_ = 0;
  std::optional<Job> ahead_;
  std::optional<Deadline> deadline_;
  std::uint64_t steps_ = 0;
  bool cut_short_ = false;
};

}  // namespace

std::unique_ptr<Workload> case_workload(const RunOptions& options) {
  return std::make_unique<Cases>(options);
}

}  // namespace fftcheck
