#include "harness/case_workload.hpp"

#include "cases/name.hpp"
#include "cases/suite/cost.hpp"
#include "core/os/system.hpp"

namespace fftcheck {
namespace {

// The selection, with the user's data bound to the cases that ask for it. It is walked once at the
// start, so that a mistake anywhere in it shows before a device is touched.
class Cases : public Workload {
 public:
  explicit Cases(const RunOptions& options)
      : selection_(options.selection), fingerprint_(selection_.fingerprint()) {
    if (!options.input.empty()) input_ = std::make_shared<UserInput>(options.input);
    if (selection_.endless()) {
      if (!options.budget)
        throw UsageError("the random suite has no end; give --budget or --count");
      return;
    }
    count_ = 0;
    std::string input_hash;
    while (const auto job = Cases::next()) {
      os::throw_if_interrupted();
      ++*count_;
      cost_ += job->cost;
      if (count_ == 1) first_ = std::get<Case>(job->subject);
      if (input_hash.empty()) input_hash = std::get<Case>(job->subject).input.hash;
    }
    if (input_ && input_hash.empty())
      throw UsageError("no case would use --input; add /input=file to the case");
    // Among many shards of a few cases, some are rightly empty.
    if (count_ == 0 && options.selection.shards == 1)
      throw InconclusiveError("no case is selected; check --filter with 'fftcheck list'");
    fingerprint_ += input_hash;
    selection_.rewind();
  }

  std::optional<Job> next() final {
    auto selected = selection_.next();
    if (!selected) return std::nullopt;
    if (selected->c.input.kind == InputKind::file) {
      selected->c = bind_input(selected->c, input_.get());
      selected->name = case_name(selected->c);
    }
    const auto cost = static_cast<double>(estimated_cost(selected->c));
    return Job{selected->index, std::move(selected->name), std::move(selected->c), cost};
  }

  Size size_on(const DeviceInfo& /*device*/) const override { return {count_, cost_}; }
  std::string fingerprint() const override { return fingerprint_; }
  std::shared_ptr<const UserInput> input() const override { return input_; }
  std::optional<Case> only_case() const override { return count_ == 1 ? first_ : std::nullopt; }

 private:
  Selection selection_;
  std::string fingerprint_;
  std::shared_ptr<const UserInput> input_;
  std::optional<std::uint64_t> count_;
  std::optional<Case> first_;
  double cost_ = 0;
};

}  // namespace

std::unique_ptr<Workload> case_workload(const RunOptions& options) {
  return std::make_unique<Cases>(options);
}

}  // namespace fftcheck
