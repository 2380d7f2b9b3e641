#include "reference/tally.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cases/input/encoding.hpp"
#include "cases/layout.hpp"

namespace fftcheck {

bool AccuracyTally::Worst::outranks(const Worst& other) const {
  return std::pair(error > bound, error) > std::pair(other.error > other.bound, other.error);
}

AccuracyTally::AccuracyTally(const Case& step, const Promises& promises)
    : tolerance_(step, promises), evidence_{step} {}

void AccuracyTally::add_items(std::int64_t first_item, std::span<const double> input,
                              const Exact& expected, std::span<const double> actual, int threads) {
  const Layout in = input_layout(evidence_.step);
  const Layout out = output_layout(evidence_.step);
  const auto part = [](std::span<const double> all, const Layout& layout, std::int64_t item) {
    return all.empty() ? all : all.subspan(item * layout.item_scalars(), layout.item_scalars());
  };
  std::optional<std::int64_t> worst;
  for (std::int64_t item = 0; item * in.item_scalars() < std::ssize(input); ++item) {
    const auto high = part(expected.high, out, item);
    const Magnitude reference = magnitude_of(high, out.components(), threads);
    if (!std::isfinite(round_to(out.precision, reference.peak)) || !std::isfinite(reference.rms)) {
      throw UsageError("the true result overflows this precision; scale the input down");
    }
    const ErrorSums sums = compare({out.precision, out.components(), part(actual, out, item), high,
                                    part(expected.low, out, item), reference.rms},
                                   threads);
    const double input_rms = magnitude_of(part(input, in, item), in.components(), threads).rms;
    const std::int64_t bad_before = evidence_.bad_item_count;
    if (add_item(first_item + item, input_rms, reference, sums)) worst = item;
    if (evidence_.bad_item_count == bad_before || sums.non_finite > 0) continue;
    double beside = 0;
    for (const std::int64_t other : {item - 1, item + 1}) {
      if (other < 0 || other * in.item_scalars() >= std::ssize(input)) continue;
      beside = std::max(
          beside, magnitude_of(part(expected.high, out, other), out.components(), threads).rms);
    }
    evidence_.overshadowed_count +=
        sums.rms() * reference.rms <= tolerance_.bound(input_rms, reference).l2 * beside &&
        beside > 2 * reference.rms;
  }
  if (!worst) return;
  const auto high = part(expected.high, out, *worst);
  const auto output = part(actual, out, *worst);
  evidence_.expected.assign(high.begin(), high.end());
  evidence_.actual.assign(output.begin(), output.end());
}

bool AccuracyTally::add_item(std::int64_t item, double input_rms, const Magnitude& reference,
                             const ErrorSums& sums) {
  const Bound bound = tolerance_.bound(input_rms, reference);
  const double flatness = reference.peak > 0 ? reference.rms / reference.peak : 1;
  const Worst l2{sums.rms(), bound.l2, item};
  const Worst linf{std::sqrt(sums.worst_square) * flatness, bound.linf, item, sums.worst_index};
  if (l2.outranks(l2_)) l2_ = l2;
  if (linf.outranks(linf_)) linf_ = linf;
  ulp_.merge(sums.ulp);
  accuracy_.vacuous &= reference.peak == 0;

  const bool within = l2.error <= bound.l2 && linf.error <= bound.linf;
  if (within && sums.non_finite == 0) return false;
  const Bound permitted = tolerance_.permitted(input_rms, reference);
  accuracy_.exceeds_bound |= !within;
  accuracy_.exceeds_promises |= !(l2.error <= permitted.l2 && linf.error <= permitted.linf);
  if (accuracy_.non_finite == 0) first_non_finite_ = {0, 0, item, sums.first_non_finite};
  accuracy_.non_finite += sums.non_finite;
  ++evidence_.bad_item_count;
  if (evidence_.bad_items.size() < Evidence::max_listed_items) evidence_.bad_items.push_back(item);

  const double excess = sums.non_finite > 0
                            ? std::numeric_limits<double>::infinity()
                            : std::max(l2.error / bound.l2, linf.error / bound.linf);
  if (excess <= evidence_excess_) return false;
  evidence_excess_ = excess;
  evidence_.item = item;
  evidence_.l2_bound = bound.l2;
  evidence_.tolerance = bound.linf * reference.peak;
  return true;
}

void AccuracyTally::merge(AccuracyTally&& later) {
  if (later.l2_.outranks(l2_)) l2_ = later.l2_;
  if (later.linf_.outranks(linf_)) linf_ = later.linf_;
  ulp_.merge(later.ulp_);
  accuracy_.vacuous &= later.accuracy_.vacuous;
  accuracy_.exceeds_bound |= later.accuracy_.exceeds_bound;
  accuracy_.exceeds_promises |= later.accuracy_.exceeds_promises;
  if (accuracy_.non_finite == 0) first_non_finite_ = later.first_non_finite_;
  accuracy_.non_finite += later.accuracy_.non_finite;

  auto items = std::move(evidence_.bad_items);
  items.insert(items.end(), later.evidence_.bad_items.begin(), later.evidence_.bad_items.end());
  items.resize(std::min(items.size(), Evidence::max_listed_items));
  const auto count = evidence_.bad_item_count + later.evidence_.bad_item_count;
  const auto overshadowed = evidence_.overshadowed_count + later.evidence_.overshadowed_count;
  if (later.evidence_excess_ > evidence_excess_) {
    evidence_ = std::move(later.evidence_);
    evidence_excess_ = later.evidence_excess_;
  }
  evidence_.bad_items = std::move(items);
  evidence_.bad_item_count = count;
  evidence_.overshadowed_count = overshadowed;
}

Accuracy AccuracyTally::finish() && {
  if (l2_.error < 0) throw InternalError("no output was compared");
  accuracy_.metrics = {l2_.error, linf_.error, linf_.item, linf_.index, ulp_.finish()};
  accuracy_.bound = {l2_.bound, linf_.bound};
  if (accuracy_.non_finite > 0) {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    accuracy_.metrics = {nan,
                         nan,
                         first_non_finite_.item,
                         first_non_finite_.index,
                         {nan, nan, ulp_.stats.histogram}};
  }
  if (evidence_.bad_item_count > 0) accuracy_.evidence = std::move(evidence_);
  return std::move(accuracy_);
}

}  // namespace fftcheck
