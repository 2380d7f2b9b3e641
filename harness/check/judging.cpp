#include "harness/check/judging.hpp"

#include <cmath>

#include "cases/options/name.hpp"
#include "cases/zeros.hpp"
#include "core/hash.hpp"
#include "core/os/system.hpp"
#include "harness/trial/finding_collector.hpp"
#include "reference/transform/hermitian.hpp"

namespace fftcheck {
namespace {

Accuracy accuracy_of(const Case& c, const Promises& promises, std::span<const double> input,
                     const Exact& expected, std::span<const double> output) {
  AccuracyTally tally(c, promises);
  tally.add_items(0, input, expected, output, os::usable_cores());
  return std::move(tally).finish();
}

// The control with valid input cannot be run here. But a library that mishandles the asymmetric
// part of a spectrum errs by about the size of that part, and only in the planes that hold it.
bool asymmetry_explains(const Case& c, const Promises& promises, std::span<const double> input,
                        Exact expected, std::span<const double> output, const Result& result) {
  if (c.hermitian || !is_only_inaccurate(result)) return false;
  const double share = non_hermitian_share(c, input);
  if (!(result.metrics->l2 <= 1.5 * share / std::sqrt(1 - share * share))) return false;
  adopt_symmetric_planes(c.shape, output, expected.high);
  return !accuracy_of(c, promises, input, expected, output).exceeds_bound;
}

}  // namespace

CaseEvidence evidence_about(const Case& c, std::span<const double> input) {
  return {{.name = case_name(c),
           .reference = std::string(reference_info().name),
           .input_hash = to_hex(hash_values(input))}};
}

CaseEvidence examine_arrays(const Case& c, const Promises& promises, std::optional<double> max_ulp,
                            std::span<const double> input, std::vector<double> output,
                            bool input_modified) {
  CaseEvidence evidence = evidence_about(c, input);
  evidence.measured.output_hash = to_hex(hash_values(output));

  Exact expected = exact_transform(Step(c), input, os::usable_cores());
  Observation seen;
  seen.damage.input_modified = input_modified;
  seen.judged_share = excuse(Step(c).target_zeros(), output_layout(c), expected.high, output);
  if (!output.empty()) seen.accuracy = accuracy_of(c, promises, input, expected, output);
  FindingCollector findings(max_ulp);
  findings.add(Step(c), std::move(seen), "");
  findings.record(evidence);
  evidence.asymmetry_explains =
      asymmetry_explains(c, promises, input, std::move(expected), output, evidence.measured);
  return evidence;
}

}  // namespace fftcheck
