#include "reference/accuracy/tolerance.hpp"

#include <algorithm>
#include <cmath>

#include "cases/call.hpp"
#include "cases/lengths.hpp"

namespace fftcheck {
namespace {

// c in B = c u sqrt(log2 N): the errors of log2 N passes add like a random walk.
double growth_factor(const Case& step) {
  // In half precision u is so large that the usual room would hide real faults. Libraries compute
  // at least the twiddles in f32, so they need less.
  double c = is_half(step.precision) ? 3 : 6;
  // Radices 11 and 13 have longer sums, and beyond them Rader's and Bluestein's algorithms take two
  // or three longer transforms to do one.
  if (!is_smooth(step)) c = is_smooth(step, 13) ? c * 4 / 3 : c * 2;
  // A native sine is good to a few ULP, where a table is correctly rounded. Beside the rounding of
  // half precision that is nothing.
  if (step.fastmath && !is_half(step.precision)) c *= 2;
  return c;
}

// However much underflows, an answer further off than this is not accepted as right.
constexpr double max_underflow = 1.0 / 16;

}  // namespace

ItemScale ItemScale::paired_with(const ItemScale& partner) const {
  return {std::hypot(input_rms, partner.input_rms),
          {std::hypot(reference.rms, partner.reference.rms),
           std::hypot(reference.peak, partner.reference.peak)}};
}

std::optional<std::int64_t> partner_of(const Case& step, const Promises& promises,
                                       std::int64_t item) {
  // A complex item fills a transform by itself, whatever a worker claims.
  if (!promises.paired_items || is_complex(step.kind) || (item ^ 1) >= batch_count(step))
    return std::nullopt;
  return item ^ 1;
}

Tolerance::Tolerance(const Case& step, const Promises& promises) {
  const auto format = format_of(step.precision);
  const auto n = static_cast<double>(points(step));
  // A convolution transforms the input and the filter, and then goes back.
  const double passes = std::max(1.0, std::log2(n)) * (is_convolution(step.kind) ? 3 : 1);
  rounding_ = growth_factor(step) * format.unit_roundoff * std::sqrt(passes);
  // These errors may all point one way, so they add up pass by pass: a twiddle has two components,
  // and a pass about three roundings of up to 2u each.
  const double per_pass =
      2 * promises.trig_error + (promises.rounds_to_nearest ? 0 : 6 * format.unit_roundoff);
  looseness_ = per_pass * passes * (is_smooth(step) ? 1 : 3);
  // A whole subnormal step rather than half of one, which a double could not hold.
  tiny_error_ =
      std::ldexp(1.0, format.min_exponent - (promises.denormals_kept ? format.digits - 1 : 0));
  noise_peak_ = std::sqrt(std::log(n));
}

// An absolute error made in the first pass grows with the signal, and one made in the last does
// not; those in between form a geometric series.
double Tolerance::underflow(double input_rms, const Magnitude& reference) const {
  if (input_rms == 0 || reference.rms == 0) return 0;
  return 2 * (tiny_error_ / input_rms + tiny_error_ / reference.rms);
}

// Rounding noise spreads over all elements, so on a flat spectrum its peak stands above its RMS.
Bound Tolerance::with_peak(double l2, const Magnitude& reference) const {
  const double flatness = reference.peak > 0 ? reference.rms / reference.peak : 0;
  return {l2, l2 * (1 + noise_peak_ * flatness)};
}

Bound Tolerance::bound(double input_rms, const Magnitude& reference) const {
  return with_peak(rounding_ + std::min(underflow(input_rms, reference), max_underflow), reference);
}

Bound Tolerance::permitted(double input_rms, const Magnitude& reference) const {
  return with_peak(rounding_ + looseness_ + underflow(input_rms, reference), reference);
}

}  // namespace fftcheck
