// Compilers evaluate arguments and operands in different orders, so no expression here draws twice,
// other than across &&, || and ?:.
#include "cases/suite/suite.hpp"

#include <algorithm>

#include "cases/input_spec.hpp"
#include "cases/layout.hpp"
#include "cases/options/dice.hpp"
#include "cases/suite/arrangement.hpp"
#include "cases/suite/number_range.hpp"

namespace fftcheck {
namespace {

std::int64_t draw_length(Dice& dice, const Case& c, std::int64_t bits) {
  // Libraries do half precision mostly at powers of two.
  const auto family = is_half(c.precision) && dice.percent(80)
                          ? Family::power_of_two
                          : dice.weighted<Family>({12, 22, 8, 38, 12, 8});
  const NumberRange range{family, 1, max_range_end, 1, dice.one_of<std::int64_t>({7, 7, 13})};
  return member_from(range, dice.of_bits(bits)).value_or(1);
}

// The size is drawn first and then shared out, so that more axes do not mean more points.
void draw_shape(Dice& dice, Case& c) {
  const int rank = 1 + dice.weighted<int>({48, 30, 18, 4});
  const auto total_bits = dice.percent(2) ? dice.between(14, 18) : dice.between(rank, 13);
  Shape bits(static_cast<std::size_t>(rank), 1);
  const auto favourite = dice.between(0, rank - 1);
  for (auto spare = total_bits - rank; spare > 0; --spare) {
    ++bits[static_cast<std::size_t>(dice.percent(30) ? favourite : dice.between(0, rank - 1))];
  }
  for (const auto axis_bits : bits) {
    c.shape.push_back(dice.percent(rank == 1 ? 1 : 4) ? 1 : draw_length(dice, c, axis_bits));
  }
  if (dice.percent(45)) {
    c.batch = dice.of_bits(dice.between(1, std::clamp<std::int64_t>(14 - total_bits, 1, 11)));
  }
}

Arrangement draw_arrangement(Dice& dice, const Case& c) {
  Arrangement arrangement;
  if (dice.percent(30)) arrangement.step = dice.between(2, 4);
  if (dice.percent(45)) arrangement.padding = dice.between(1, c.shape.size() > 2 ? 2 : 9);
  if (dice.percent(25)) arrangement.offset = dice.of_bits(dice.between(0, 7));
  if (c.inplace && is_halved(c.kind)) return arrangement;
  arrangement.interleaved = dice.percent(25);
  if (dice.percent(25)) {
    auto& order = arrangement.order;
    for (std::size_t axis = 0; axis < c.shape.size(); ++axis) {
      order.insert(order.begin() + dice.between(0, static_cast<std::int64_t>(axis)), axis);
    }
  }
  return arrangement;
}

void draw_layout(Dice& dice, Case& c) {
  const auto in = draw_arrangement(dice, c);
  const auto out = dice.percent(40) ? in : draw_arrangement(dice, c);
  arrange(c, in, out);
}

// Fractions are sixteenths, which are exact and short in a name.
void draw_input_parameters(Dice& dice, Case& c) {
  const auto set = [&](const char* name, std::int64_t low, std::int64_t high, double unit = 1) {
    c.input.parameters[name] = static_cast<double>(dice.between(low, high)) * unit;
  };
  const auto longest = *std::max_element(c.shape.begin(), c.shape.end());
  switch (c.input.kind) {
    case InputKind::impulse: set("at", 0, input_layout(c).item_elements() - 1); break;
    case InputKind::tone: set("k", -longest / 2, longest / 2); break;
    case InputKind::chirp: set("shift", 0, longest); break;
    case InputKind::wide_range:
      set("bits", 1, 60);
      if (!is_half(c.precision)) set("top", -30, 30);
      break;
    case InputKind::lowpass: set("cutoff", 1, 16, 0.0625); break;
    case InputKind::bandpass:
      set("low", 0, 7, 0.0625);
      set("high", 8, 16, 0.0625);
      break;
    case InputKind::power_law: set("exponent", 1, 8, 0.5); break;
    case InputKind::shell:
      set("k0", 1, std::max<std::int64_t>(1, longest / 2));
      set("sigma", 1, 8, 0.5);
      break;
    default: break;
  }
}

void draw_input(Dice& dice, Case& c) {
  c.input.kind = dice.weighted<InputKind>({40, 8, 8, 3, 7, 7, 7, 0, 5, 5, 5, 5});
  if (dice.percent(50)) draw_input_parameters(dice, c);
  c.seed = dice.between(0, 9999);
  c.hermitian = !(c.kind == Kind::c2r && dice.percent(8));
}

// What only some libraries have is rare, so that most cases are judged on each of them.
void draw_options(Dice& dice, Case& c) {
  c.inplace = dice.percent(45);
  c.inverse = c.kind == Kind::c2c && dice.percent(40);
  c.roundtrip = !is_backward(c) && dice.percent(15);
  c.normalize = (is_backward(c) || c.roundtrip) && dice.percent(12);
  c.fastmath = dice.percent(6);
  if (dice.percent(6)) c.repeat = dice.between(2, 4);
  if (dice.percent(2)) {
    using Option = std::pair<const char*, std::int64_t>;
    c.options.insert(dice.one_of<Option>({{"aimThreads", 64},
                                          {"aimThreads", 256},
                                          {"coalescedMemory", 32},
                                          {"coalescedMemory", 128},
                                          {"disableMergeSequencesR2C", 1},
                                          {"numSharedBanks", 16},
                                          {"useUint64", 1}}));
  }
}

Case draw_case(Dice& dice) {
  Case c;
  c.kind = dice.weighted<Kind>({88, 44, 44, 3, 3, 3, 3, 3, 3, 3, 3});
  c.precision = dice.weighted<Precision>({4, 2, 54, 40});
  draw_shape(dice, c);
  draw_options(dice, c);
  draw_input(dice, c);
  if (dice.percent(35)) draw_layout(dice, c);
  return canonical(std::move(c));
}

}  // namespace

Case RandomSuite::next() {
  Dice dice(engine_);
  for (;;) {
    try {
      return draw_case(dice);
    } catch (const InapplicableError&) {
      continue;  // such as a band that holds no frequency of this shape
    }
  }
}

}  // namespace fftcheck
