#include "reference/probe/twiddles.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reference/probe/operands.hpp"
#include "reference/tolerance.hpp"

namespace fftcheck::probe {
namespace {

// Shorter transforms are single butterflies with constants for twiddles.
constexpr std::size_t least_length = 8;

// Over the angles of `length` in a table that it divides.
double mean_square(std::span<const double> table, std::size_t length, bool own_only) {
  double sum = 0, count = 0;
  for (std::size_t k = 0; k < length; ++k) {
    if (own_only && std::gcd(k, length) != 1) continue;
    const double error = table[k * (table.size() / length)];
    sum += error * error;
    ++count;
  }
  return sum / count;
}

double fastmath_bound(std::size_t length) {
  const Case c{.shape = {static_cast<std::int64_t>(length)}, .fastmath = true};
  return Tolerance(c, {}).bound(1, {1, 1}).l2;
}

// A length is built up one prime factor at a time. A radix-2 pass multiplies half of the values by
// a twiddle with two wrong components, so its relative error is the RMS error of one; the passes
// then add like a random walk.
void add_broken(std::span<const double> table, std::vector<std::int64_t>& broken) {
  double squares = 0, passes = 0;
  for (std::size_t length = 1, factor = 2; length < table.size();) {
    while (table.size() / length % factor != 0) ++factor;
    length *= factor;
    if (length < least_length) continue;
    squares += mean_square(table, length, false);
    ++passes;
    const double allowed = std::pow(fastmath_bound(length), 2);
    // Written so that NaN is above every bound.
    if (!(squares <= allowed) && !(mean_square(table, length, true) * passes <= allowed))
      broken.push_back(static_cast<std::int64_t>(length));
  }
}

}  // namespace

std::vector<std::int64_t> broken_lengths(std::span<const double> errors) {
  std::vector<std::int64_t> broken;
  for (const std::size_t size : twiddle_tables) {
    add_broken(errors.first(size), broken);
    errors = errors.subspan(size);
  }
  std::sort(broken.begin(), broken.end());
  broken.erase(std::unique(broken.begin(), broken.end()), broken.end());
  return broken;
}

}  // namespace fftcheck::probe
