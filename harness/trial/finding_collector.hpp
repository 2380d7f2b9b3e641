// Turns what was observed of one case into its findings.
#pragma once

#include <optional>

#include "cases/input/packing.hpp"
#include "harness/trial/outcome.hpp"
#include "reference/accuracy/tally.hpp"

namespace fftcheck {

// What a transform did to memory, apart from the values it computed.
struct Damage {
  Unwritten unwritten;
  std::string stray_write;     // where, in words
  bool guard_written = false;  // by a stray write, so others may have gone further
  bool input_modified = false;

  bool any() const { return unwritten.count > 0 || !stray_write.empty() || input_modified; }
  void merge(const Damage& other);
};

// One execution of one step.
struct Observation {
  static constexpr std::size_t opening_scalars = 32;

  std::optional<Accuracy> accuracy;
  double judged_share = 1;  // as excuse() returns it
  Damage damage;
  bool differs_from_first_run = false;
  std::uint64_t input_hash = 0, output_hash = 0;
  std::vector<double> opening;  // the first values, by which stale data is recognised later
  double seconds = 0;
  std::string wrong_shape;  // what came back instead of the output; nothing else is then known
};

// Gathers the observations of one case.
class FindingCollector {
 public:
  explicit FindingCollector(std::optional<double> max_ulp) : max_ulp_(max_ulp) {}

  // `when` places it among the others, such as "in run 2 of 3"; it may be empty.
  void add(const Step& step, Observation seen, const std::string& when);

  // For what no single execution shows. The first sentence of each finding stays.
  void find(Finding finding, const std::string& when, const std::string& sentence);

  bool clean() const { return findings_.empty(); }
  // Whether some output failed, and was not even roughly right.
  bool values_are_garbage() const { return garbage_; }

  // Sets the findings with their sentences, and the metrics, bound and pattern.
  void record(CaseEvidence& evidence) const;
  std::optional<WrongOutput> take_wrong_output() {
    return worst_ ? std::move(worst_->evidence) : std::nullopt;
  }

 private:
  void judge_values(const Step& step, const Observation& seen, const std::string& when);

  std::optional<double> max_ulp_;
  std::map<Finding, std::string> findings_;
  std::optional<Accuracy> worst_;
  bool exceeded_bound_ = false, exceeded_promises_ = false, garbage_ = false, empty_ = false;
  std::int64_t excused_by_partner_ = 0;
};

}  // namespace fftcheck
