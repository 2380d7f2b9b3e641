#include "reference/accuracy/compare.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace fftcheck {
namespace {

// Plain sums run over this many elements before they join a wide one.
constexpr std::int64_t short_run = 64;

int histogram_bin(double ulps) {
  // Stepping down one bit puts an exact power of two in the bin that it closes.
  const auto exponent = static_cast<int>((std::bit_cast<std::int64_t>(ulps) - 1) >> 52) - 1023;
  return std::clamp(exponent + 2, 0, UlpStats::bins - 1);
}

template <int components>
ErrorSums compare_run(const Comparison& what, std::int64_t begin, std::int64_t end) {
  const auto format = format_of(what.precision);
  const double floor = std::max(what.rms, std::ldexp(1.0, format.min_exponent));
  const double ulps_per_binade = 0.5 / format.unit_roundoff;
  // Against an all-zero reference, any error at all comes out huge.
  const double rms =
      what.rms > 0 ? what.rms : std::ldexp(1.0, format.min_exponent - format.digits + 1);
  ErrorSums sums;
  sums.elements = end - begin;
  for (std::int64_t start = begin; start < end; start += short_run) {
    double squares = 0;
    for (std::int64_t element = start; element < std::min(end, start + short_run); ++element) {
      const std::int64_t first = element * components;
      if (!std::isfinite(what.actual[first]) ||
          !std::isfinite(what.actual[first + components - 1])) {
        if (sums.non_finite++ == 0) sums.first_non_finite = what.first + element;
        continue;
      }
      double square = 0;
      for (std::int64_t i = first; i < first + components; ++i) {
        const double error =
            std::abs((what.actual[i] - what.high[i]) - (what.low.empty() ? 0 : what.low[i]));
        // Capped, so that garbage stays a finite and very wrong number.
        const double relative = std::min(error / rms, 1e100);
        const double ulps =
            std::min(error / binade(std::max(std::abs(what.high[i]), floor)), 1e100) *
            ulps_per_binade;
        square += relative * relative;
        sums.ulp.total += ulps;
        sums.ulp.stats.max = std::max(sums.ulp.stats.max, ulps);
        ++sums.ulp.stats.histogram[histogram_bin(ulps)];
      }
      squares += square;
      if (square > sums.worst_square) {
        sums.worst_square = square;
        sums.worst_index = what.first + element;
      }
    }
    sums.squares.add(squares);
  }
  return sums;
}

}  // namespace

void WideSum::add(double term) {
  const double sum = sum_ + term;
  dropped_ += sum_ >= term ? (sum_ - sum) + term : (term - sum) + sum_;
  sum_ = sum;
}

void UlpSums::merge(const UlpSums& other) {
  total += other.total;
  stats.max = std::max(stats.max, other.stats.max);
  for (int bin = 0; bin < UlpStats::bins; ++bin) stats.histogram[bin] += other.stats.histogram[bin];
}

UlpStats UlpSums::finish() const {
  const auto count =
      std::accumulate(stats.histogram.begin(), stats.histogram.end(), std::uint64_t{0});
  return {stats.max, count == 0 ? 0 : total / static_cast<double>(count), stats.histogram};
}

double ErrorSums::rms() const { return std::sqrt(squares.value() / static_cast<double>(elements)); }

void ErrorSums::merge(const ErrorSums& later) {
  elements += later.elements;
  squares.add(later.squares.value());
  if (later.worst_square > worst_square) {
    worst_square = later.worst_square;
    worst_index = later.worst_index;
  }
  if (non_finite == 0) first_non_finite = later.first_non_finite;
  non_finite += later.non_finite;
  ulp.merge(later.ulp);
}

ErrorSums compare(const Comparison& what, int threads) {
  if (what.actual.size() != what.high.size() || what.actual.empty()) {
    throw std::logic_error("the output and its reference differ in size");
  }
  const auto measure = [&](std::int64_t begin, std::int64_t end) {
    return what.components == 2 ? compare_run<2>(what, begin, end)
                                : compare_run<1>(what, begin, end);
  };
  const std::int64_t elements = std::ssize(what.actual) / what.components;
  if (elements <= array_grain) return measure(0, elements);
  ErrorSums sums;
  for (const auto& run : measure_runs(elements, threads, measure)) sums.merge(run);
  return sums;
}

}  // namespace fftcheck
