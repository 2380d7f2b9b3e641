#include "reference/probe/operands.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include "cases/input/packing.hpp"

namespace fftcheck::probe {
namespace {

constexpr std::size_t random_count = 8192;

// The standard fixes this engine's output, but not that of its distributions.
class Draws {
 public:
  explicit Draws(Precision precision) : digits_(format_of(precision).digits) {}

  int between(int low, int high) {
    return low + static_cast<int>(engine_() % static_cast<unsigned>(high - low + 1));
  }
  double sign() { return between(0, 1) == 0 ? 1 : -1; }
  // A positive integer of exactly this many bits.
  double integer(int bits) { return static_cast<double>((engine_() | 1ULL << 63) >> (64 - bits)); }
  // Every bit of the significand is random, and the exponent is within `span` of 0.
  double real(int span) {
    const double significand = integer(digits_);
    const int exponent = between(-span, span);
    return sign() * std::ldexp(significand, exponent + 1 - digits_);
  }

 private:
  int digits_;
  std::mt19937_64 engine_;
};

std::vector<Operands> angles(Precision precision) {
  std::vector<Operands> operands;
  const auto add = [&](double turns) {
    operands.push_back({round_to(precision, 2 * std::numbers::pi * turns)});
  };
  for (const std::size_t n : twiddle_tables) {
    for (std::size_t k = 0; k < n; ++k) {
      const auto length = static_cast<double>(n);
      add((static_cast<double>(k) - (2 * k > n ? length : 0)) / length);
    }
  }
  // Some libraries go once round the circle instead.
  for (int k = 2048; k < 4096 || operands.size() % arithmetic_work_group != 0; ++k) add(k / 4096.0);
  return operands;
}

// Sums of numbers of like size often fall halfway between two neighbours, and so do these products.
std::vector<Operands> roundings(Precision precision) {
  Draws draws(precision);
  const int digits = format_of(precision).digits;
  // In f32 this is 268517152 to nearest, and 268517120 toward zero.
  std::vector<Operands> operands = {{11587, 23174, 1}};
  while (operands.size() < random_count) {
    const auto turn = operands.size() % 4;
    if (turn == 0) {
      const double sign = draws.sign();
      operands.push_back({sign * draws.integer(digits / 2 + 1), draws.integer(digits / 2 + 1), 1});
    } else {
      operands.push_back({draws.real(2), draws.real(2), turn == 1 ? 1.0 : 0.0});
    }
  }
  return operands;
}

// Every answer is exact, so the rounding mode has no part in it.
std::vector<Operands> denormals(Precision precision) {
  Draws draws(precision);
  const FloatFormat format = format_of(precision);
  const double least_normal = std::ldexp(1.0, format.min_exponent);
  const auto denormal = [&] {
    return std::ldexp(draws.integer(draws.between(1, format.digits - 1)),
                      format.min_exponent + 1 - format.digits);
  };
  const double lift = std::ldexp(1.0, format.digits);
  std::vector<Operands> operands;
  while (operands.size() < 1024) {
    const double tiny = denormal();
    operands.push_back({tiny * lift, 1 / lift, 1});  // only the result is denormal
    operands.push_back({least_normal + tiny, -least_normal, 0});
    operands.push_back({-tiny, lift, 1});  // only an operand is
    operands.push_back({tiny, denormal(), 0});
  }
  return operands;
}

}  // namespace

std::vector<Operands> arithmetic_operands(const Probe& probe) {
  if (is_trigonometric(probe.kind)) return angles(probe.precision);
  if (probe.kind == ProbeKind::rounding) return roundings(probe.precision);
  if (probe.kind == ProbeKind::denormals) return denormals(probe.precision);
  Draws draws(probe.precision);
  std::vector<Operands> operands;
  while (operands.size() < random_count) {
    const int span = operands.size() % 2 == 0 ? 1 : 20;
    Operands each{draws.real(span), draws.real(span), draws.real(span)};
    if (probe.kind == ProbeKind::sqrt) each.a = std::abs(each.a);
    // Only a fused operation sees what rounding the product drops.
    if (operands.size() % 4 == 0) each.c = -round_to(probe.precision, each.a * each.b);
    operands.push_back(each);
  }
  return operands;
}

// No product is zero, so a lost term always shows; and 16384 of them sum to less than 2^24.
std::vector<Operands> integer_operands(std::size_t count) {
  Draws draws(Precision::f32);
  const auto small = [&] { return static_cast<double>(draws.between(1, 31)); };
  std::vector<Operands> operands(count);
  for (Operands& each : operands) each = {small(), small(), small()};
  return operands;
}

}  // namespace fftcheck::probe
