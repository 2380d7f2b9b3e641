// fftcheck merge: joins the shards of one run.
#include "reports/analysis/merge.hpp"

#include "harness/cli/command.hpp"
#include "harness/cli/console.hpp"
#include "reports/baseline/baseline.hpp"
#include "reports/render/formats.hpp"

namespace fftcheck {
namespace {

class MergeCommand : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {
        {"DIR", "DIR", "The folder of each shard", &inputs_, true},
        {"--out", "DIR", "A new folder for the whole run", &out_, true},
        {"--baseline", "PATH", "Judge against this saved run or baseline file", &baseline_},
    };
  }

  ExitCode execute() override {
    std::optional<Baseline> baseline;
    if (!baseline_.empty()) baseline.emplace(baseline_);
    const auto reports =
        merge_shards({inputs_.begin(), inputs_.end()}, out_, baseline ? &*baseline : nullptr);
    write_found_suite(out_, reports);
    const TextSummary summary = summarise(reports, use_colour());
    print(summary.text);
    return summary.verdict;
  }

 private:
  std::vector<std::string> inputs_;
  std::string out_, baseline_;
};

const bool merge_registered =
    register_command<MergeCommand>(60, "merge", "Join the shards of one run, and judge the whole");

}  // namespace
}  // namespace fftcheck
