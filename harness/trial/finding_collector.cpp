#include "harness/trial/finding_collector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "cases/input/position.hpp"
#include "core/text.hpp"
#include "reference/patterns/pattern.hpp"

namespace fftcheck {
namespace {

constexpr double garbage_l2 = 0.1;

// Failures first, then how near the bound it came.
std::pair<bool, double> badness(const Accuracy& accuracy) {
  if (accuracy.non_finite > 0) return {true, std::numeric_limits<double>::infinity()};
  return {accuracy.exceeds_bound, std::max(accuracy.metrics.l2 / accuracy.bound.l2,
                                           accuracy.metrics.linf / accuracy.bound.linf)};
}

}  // namespace

void Damage::merge(const Damage& other) {
  unwritten.merge(other.unwritten);
  if (stray_write.empty()) stray_write = other.stray_write;
  guard_written |= other.guard_written;
  input_modified |= other.input_modified;
}

void FindingCollector::find(Finding finding, const std::string& when, const std::string& sentence) {
  findings_.try_emplace(finding, when.empty() ? sentence : when + ", " + sentence);
}

void FindingCollector::judge_values(const Step& step, const Observation& seen,
                                    const std::string& when) {
  const Accuracy& accuracy = seen.accuracy.value();
  const Metrics& metrics = accuracy.metrics;
  // Poison is a NaN too, and what was never written has its own finding.
  if (accuracy.non_finite > seen.damage.unwritten.count) {
    find(Finding::non_finite, when,
         fmt::format("NaN or infinity in {}",
                     count_of(accuracy.non_finite - seen.damage.unwritten.count, "element")));
  }
  excused_by_partner_ = std::max(excused_by_partner_, accuracy.excused_by_partner);
  garbage_ |= accuracy.non_finite > 0 || (accuracy.exceeds_bound && metrics.l2 >= garbage_l2);
  exceeded_bound_ |= accuracy.exceeds_bound;
  exceeded_promises_ |= accuracy.exceeds_promises;
  if (accuracy.exceeds_bound) {
    find(Finding::inaccurate, when,
         fmt::format("the error is above its bound, worst at element {} of batch item {}",
                     position_name(step.target.extents, metrics.linf_index), metrics.linf_item));
  } else if (max_ulp_ && metrics.ulp.max > *max_ulp_) {
    find(Finding::inaccurate, when,
         fmt::format("an element is off by {:.3g} ULP, above --max-ulp {}", metrics.ulp.max,
                     *max_ulp_));
  }
}

void FindingCollector::add(const Step& step, Observation seen, const std::string& when) {
  const Layout& out = step.target;
  empty_ = out.batch == 0;
  if (!seen.wrong_shape.empty()) {
    find(Finding::wrong_shape, when, seen.wrong_shape);
    garbage_ = true;
  }
  if (const Unwritten& unwritten = seen.damage.unwritten; unwritten.count > 0) {
    find(Finding::unwritten, when,
         fmt::format(
             "{} of {} output elements were never written, from element {} of batch item {} on",
             unwritten.count, out.batch * out.item_elements(),
             position_name(out.extents, unwritten.first % out.item_elements()),
             unwritten.first / out.item_elements()));
  }
  if (!seen.damage.stray_write.empty())
    find(Finding::out_of_bounds, when, "there is a write " + seen.damage.stray_write);
  if (seen.damage.input_modified)
    find(Finding::input_modified, when,
         "the input was changed, though the library promises to keep it");
  if (seen.differs_from_first_run)
    find(Finding::unrepeatable, when, "the output differs from that of the first run");
  if (!seen.accuracy) return;
  // Then an output of zeros would pass too.
  seen.accuracy->vacuous |= seen.judged_share < 1 && seen.judged_share <= seen.accuracy->bound.linf;
  judge_values(step, seen, when);
  if (!worst_ || badness(*seen.accuracy) > badness(*worst_)) worst_ = std::move(seen.accuracy);
}

void FindingCollector::record(CaseEvidence& evidence) const {
  if (!worst_ && !empty_ && clean()) throw InternalError("no output was judged");
  Result& result = evidence.measured;
  std::vector<std::string> sentences;
  for (const auto& [finding, sentence] : findings_) {
    result.findings.push_back(finding);
    sentences.push_back(sentence);
  }
  result.message = join(sentences, "; ");
  evidence.compared = true;
  if (!worst_) return;
  result.metrics = worst_->metrics;
  result.bound = worst_->bound;
  if (!findings_.empty())
    result.pattern = worst_->evidence ? find_pattern(*worst_->evidence) : no_pattern();
  evidence.vacuous = worst_->vacuous;
  evidence.passed_by_pair = excused_by_partner_;
  evidence.within_promises = exceeded_bound_ && !exceeded_promises_;
}

}  // namespace fftcheck
