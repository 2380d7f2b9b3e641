#include "reference/accuracy/tally.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "cases/input/packing.hpp"
#include "reference/transform/stages.hpp"

namespace fftcheck {
namespace {

std::span<const double> item_in(std::span<const double> all, const Layout& layout,
                                std::int64_t item) {
  return all.empty() ? all : all.subspan(item * layout.item_scalars(), layout.item_scalars());
}

}  // namespace

ItemScale scale_of_item(const Layout& in, const Layout& out, std::span<const double> input,
                        std::span<const double> expected, std::int64_t item, int threads) {
  return {magnitude_of(item_in(input, in, item), in.components(), threads).rms,
          magnitude_of(item_in(expected, out, item), out.components(), threads)};
}

void AccuracyTally::Measured::widen_to(const Measured& in_pair) {
  for (const auto metric : {&Bound::l2, &Bound::linf}) {
    if (!(in_pair.error.*metric > 0)) continue;
    // In this order, an error stays on its side of a limit whatever the rounding.
    const auto in_own_terms = [&](const Bound& limit) {
      return error.*metric * (limit.*metric / in_pair.error.*metric);
    };
    bound.*metric = std::max(bound.*metric, in_own_terms(in_pair.bound));
    permitted.*metric = std::max(permitted.*metric, in_own_terms(in_pair.permitted));
  }
}

bool AccuracyTally::Worst::outranks(const Worst& other) const {
  return std::pair(error > bound, error) > std::pair(other.error > other.bound, other.error);
}

AccuracyTally::AccuracyTally(const Case& step, const Promises& promises)
    : promises_(promises), tolerance_(step, promises), evidence_{step} {}

void AccuracyTally::refuse_overflow(const Magnitude& reference, const ErrorSums& sums) const {
  const Case& step = evidence_.step;
  const auto overflows = [&](double value) {
    return !std::isfinite(round_to(step.precision, value));
  };
  if (overflows(reference.peak) || !std::isfinite(reference.rms))
    throw UsageError("the true result overflows this precision; scale the input down");
  // A library may scale first or last, and only in the first way can it get this right. The way
  // back of a convolution is normalized too.
  const bool convolves = is_convolution(step.kind);
  const double gain = convolves ? 1 / static_cast<double>(points(step))
                                : std::abs(fftcheck::finish(Step(step), 1.0));
  if (sums.non_finite > 0 && overflows(reference.peak / gain))
    throw UsageError(fmt::format(
        "the true result overflows this precision before it is {}; scale the input down",
        step.normalize || convolves ? "normalized" : "scaled"));
}

void AccuracyTally::add_items(std::int64_t first_item, std::span<const double> input,
                              const Exact& expected, std::span<const double> actual, int threads,
                              const ScaleLookup& elsewhere) {
  const Case& step = evidence_.step;
  const Layout in = input_layout(step), out = output_layout(step);
  const std::int64_t items = std::ssize(input) / in.item_scalars();
  const auto scale_of = [&](std::int64_t item) {
    return item < 0 || item >= items ? elsewhere(first_item + item)
                                     : scale_of_item(in, out, input, expected.high, item, threads);
  };
  std::optional<std::int64_t> worst;
  for (std::int64_t item = 0; item < items; ++item) {
    const auto errors_against = [&](const ItemScale& scale) {
      return compare({out.precision, out.components(), item_in(actual, out, item),
                      item_in(expected.high, out, item), item_in(expected.low, out, item),
                      scale.reference.rms},
                     threads);
    };
    const ItemScale own = scale_of(item);
    const Magnitude& reference = own.reference;
    const ErrorSums sums = errors_against(own);
    refuse_overflow(reference, sums);
    Measured measured = measure(own, sums);
    if (const auto partner = partner_of(step, promises_, first_item + item);
        partner && !measured.is_within(measured.bound)) {
      const ItemScale pair = own.paired_with(scale_of(*partner - first_item));
      measured.widen_to(measure(pair, errors_against(pair)));
      accuracy_.excused_by_partner += measured.is_within(measured.bound) ? 1 : 0;
    }
    // Even the best answer would then be above the bound, which allows only so much for underflow.
    if (step.scale != 1 &&
        reference.rms < std::ldexp(1.0, format_of(step.precision).min_exponent) &&
        !measured.is_within(measured.bound) && measured.is_within(measured.permitted))
      throw UsageError("the scaled result underflows this precision; use a larger scale or input");
    const std::int64_t bad_before = evidence_.bad_item_count;
    if (record(first_item + item, reference, sums, measured)) worst = item;
    if (evidence_.bad_item_count == bad_before || sums.non_finite > 0) continue;
    double beside = 0;
    for (const std::int64_t other : {item - 1, item + 1}) {
      if (other >= 0 && other < items) beside = std::max(beside, scale_of(other).reference.rms);
    }
    evidence_.overshadowed_count +=
        sums.rms() * reference.rms <= tolerance_.bound(own.input_rms, reference).l2 * beside &&
        beside > 2 * reference.rms;
  }
  if (!worst) return;
  const auto high = item_in(expected.high, out, *worst);
  const auto output = item_in(actual, out, *worst);
  evidence_.expected.assign(high.begin(), high.end());
  evidence_.actual.assign(output.begin(), output.end());
}

void AccuracyTally::add_item(std::int64_t item, double input_rms, const Magnitude& reference,
                             const ErrorSums& sums) {
  record(item, reference, sums, measure({input_rms, reference}, sums));
}

AccuracyTally::Measured AccuracyTally::measure(const ItemScale& scale,
                                               const ErrorSums& sums) const {
  const Magnitude& reference = scale.reference;
  const double flatness = reference.peak > 0 ? reference.rms / reference.peak : 1;
  return {{sums.rms(), std::sqrt(sums.worst_square) * flatness},
          tolerance_.bound(scale.input_rms, reference),
          tolerance_.permitted(scale.input_rms, reference)};
}

bool AccuracyTally::record(std::int64_t item, const Magnitude& reference, const ErrorSums& sums,
                           const Measured& measured) {
  const Bound& bound = measured.bound;
  const Worst l2{measured.error.l2, bound.l2, item};
  const Worst linf{measured.error.linf, bound.linf, item, sums.worst_index};
  if (l2.outranks(l2_)) l2_ = l2;
  if (linf.outranks(linf_)) linf_ = linf;
  ulp_.merge(sums.ulp);
  accuracy_.vacuous &= reference.peak == 0;

  const bool within = measured.is_within(bound);
  if (within && sums.non_finite == 0) return false;
  accuracy_.exceeds_bound |= !within;
  accuracy_.exceeds_promises |= !measured.is_within(measured.permitted);
  if (accuracy_.non_finite == 0) first_non_finite_ = {0, 0, item, sums.first_non_finite};
  accuracy_.non_finite += sums.non_finite;
  ++evidence_.bad_item_count;
  if (evidence_.bad_items.size() < WrongOutput::max_listed_items)
    evidence_.bad_items.push_back(item);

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
  accuracy_.excused_by_partner += later.accuracy_.excused_by_partner;
  accuracy_.exceeds_bound |= later.accuracy_.exceeds_bound;
  accuracy_.exceeds_promises |= later.accuracy_.exceeds_promises;
  if (accuracy_.non_finite == 0) first_non_finite_ = later.first_non_finite_;
  accuracy_.non_finite += later.accuracy_.non_finite;

  auto items = std::move(evidence_.bad_items);
  items.insert(items.end(), later.evidence_.bad_items.begin(), later.evidence_.bad_items.end());
  items.resize(std::min(items.size(), WrongOutput::max_listed_items));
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
