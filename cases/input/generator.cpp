#include "cases/input/generator.hpp"

#include <Random123/philox.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cases/input/packing.hpp"
#include "cases/input/position.hpp"
#include "cases/layout.hpp"

namespace fftcheck {
namespace {

constexpr std::int64_t full_turn = std::int64_t{1} << 53;

// Two independent integers below 2^53, and eleven spare bits of each.
struct Draw {
  std::int64_t first, second;
  int first_spare, second_spare;
};

// Elements count up from 0, and what is drawn once for a whole item counts down from -1.
Draw draw(std::int64_t seed, std::int64_t item, std::int64_t index) {
  const auto low = [](std::int64_t n) { return static_cast<std::uint32_t>(n); };
  const auto high = [](std::int64_t n) { return static_cast<std::uint32_t>(n >> 32); };
  const auto words = r123::Philox4x32()({{low(index), high(index), low(item), high(item)}},
                                        {{low(seed), high(seed)}});
  const auto wide = [&](int i) { return std::int64_t{words[i]} << 21 | words[i + 1] >> 11; };
  return {wide(0), wide(2), static_cast<int>(words[1] & 0x7ff), static_cast<int>(words[3] & 0x7ff)};
}

double fraction(std::int64_t bits) { return static_cast<double>(bits) * 0x1p-53; }

// Items that a stride of 0 puts in one place all have the values of the first.
std::int64_t first_item_at_place_of(const Layout& layout, std::int64_t item) {
  if (layout.batch_extents.empty()) return layout.distance == 0 ? 0 : item;
  Position position = Position::at(layout.batch_extents, item);
  for (std::size_t axis = 0; axis < layout.batch_extents.size(); ++axis) {
    if (layout.batch_strides[axis] == 0) position.along[axis] = 0;
  }
  return position.within(layout.batch_extents).flat;
}

// One batch item of one input.
class ItemGenerator {
 public:
  ItemGenerator(const Case& c, const Layout& layout, std::int64_t item)
      : c_(c),
        layout_(layout),
        item_(item),
        symmetric_(is_halved(c.kind) && layout.complex && c.hermitian) {
    const auto parameters = parameters_of(c.input.kind);
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      parameters_.at(i) = parameter(c.input, parameters[i].name);
    }
    // Well away from both axes, so that neither component is small or zero.
    const Draw own = draw(c.seed, item, -1);
    amplitude_ =
        (0.25 + fraction(own.first) / 4) * rotation(full_turn / 16 + own.second / 8, full_turn);
    if (c.input.kind == InputKind::impulse) place_impulse();
    if (c.input.kind == InputKind::tone) choose_frequencies();
    if (c.input.kind == InputKind::chirp) chirp_ = chirp_of(c, item);
    if (is_filtered(c.input.kind)) nyquist_ = nyquist_frequency(c);
  }

  void fill(std::int64_t first, double scale, std::span<double> values) const {
    const std::size_t last = c_.shape.size() - 1;
    Position position = Position::at(layout_.extents, first);
    const auto value_at = [&](const Position& at) {
      return symmetric_ && in_symmetric_plane(at.along[last], c_.shape[last])
                 ? symmetric_value(at)
                 : free_value(at, !layout_.complex);
    };
    const bool broadcast = layout_.is_broadcast();
    for (std::size_t i = 0; i < values.size(); position.advance(layout_.extents)) {
      const Pair value = broadcast ? value_at(first_at_place_of(position)) : value_at(position);
      values[i++] = scale * value.re;
      if (layout_.complex) values[i++] = scale * value.im;
    }
  }

 private:
  Position first_at_place_of(Position position) const {
    for (std::size_t axis = 0; axis < layout_.strides.size(); ++axis) {
      if (layout_.strides[axis] == 0) position.along[axis] = 0;
    }
    return position.within(layout_.extents);
  }

  // Never index 0 where the axis has another, since that would test no twiddle factor.
  std::int64_t random_index(std::size_t axis, std::int64_t length) const {
    if (length == 1) return 0;
    return 1 + draw(c_.seed, item_, -2 - static_cast<std::int64_t>(axis)).first % (length - 1);
  }

  void place_impulse() {
    for (std::size_t axis = 0; axis < c_.shape.size(); ++axis) {
      impulse_ = impulse_ * layout_.extents[axis] + random_index(axis, layout_.extents[axis]);
    }
    if (parameters_[0]) impulse_ = static_cast<std::int64_t>(*parameters_[0]);
    const Position at = Position::at(layout_.extents, impulse_);
    // symmetric_value() keeps the earlier of two opposite frequencies, and makes the later from it.
    if (symmetric_ && in_symmetric_plane(at.along[c_.shape.size() - 1], c_.shape.back())) {
      impulse_ = std::min(impulse_, at.mirrored(layout_.extents).flat);
    }
  }

  void choose_frequencies() {
    for (std::size_t axis = 0; axis < c_.shape.size(); ++axis) {
      const auto n = c_.shape[axis];
      frequencies_.push_back(parameters_[0]
                                 ? (static_cast<std::int64_t>(*parameters_[0]) % n + n) % n
                                 : random_index(axis, n));
    }
  }

  // Of two opposite frequencies the earlier keeps its value, and the later takes its conjugate.
  // What is cropped away has no partner, and the partner of padding must be zero too.
  Pair symmetric_value(const Position& position) const {
    const std::size_t outer_axes = c_.shape.size() - 1;
    if (!position.is_inside(c_.shape, outer_axes)) return free_value(position, false);
    const Position mirror = position.mirrored(c_.shape).within(layout_.extents);
    if (!mirror.is_inside(layout_.extents, outer_axes)) return {};
    if (mirror.flat == position.flat) return {free_value(position, true).re, 0};
    if (mirror.flat > position.flat) return free_value(position, false);
    const Pair value = free_value(mirror, false);
    return {value.re, -value.im};
  }

  Pair free_value(const Position& position, bool real) const {
    switch (c_.input.kind) {
      case InputKind::impulse: return position.flat == impulse_ ? amplitude_ : Pair{};
      case InputKind::constant: return amplitude_;
      case InputKind::tone: return tone(position);
      case InputKind::chirp: return chirp(position);
      default: break;
    }
    const Draw bits = draw(c_.seed, item_, position.flat);
    if (c_.input.kind == InputKind::uniform) {
      return {fraction(bits.first) - 0.5, fraction(bits.second) - 0.5};
    }
    if (c_.input.kind == InputKind::normal) {
      return 0.25 * std::sqrt(-2 * exact_log(fraction(bits.first + 1))) *
             rotation(bits.second, full_turn);
    }
    if (c_.input.kind == InputKind::wide_range) {
      return {wide_range(bits.first, bits.first_spare), wide_range(bits.second, bits.second_spare)};
    }
    const double amplitude = filter(position);
    if (amplitude == 0) return {};
    const Pair phase = rotation(bits.first, full_turn);
    return real ? Pair{std::copysign(amplitude, phase.re), 0} : amplitude * phase;
  }

  Pair tone(const Position& position) const {
    Pair value = amplitude_;
    for (std::size_t axis = 0; axis < c_.shape.size(); ++axis) {
      const auto n = c_.shape[axis];
      value = value * rotation(multiply_mod(frequencies_[axis], position.along[axis], n), n);
    }
    return value;
  }

  Pair chirp(const Position& position) const {
    Pair value = chirp_.factor;
    for (std::size_t axis = 0; axis < c_.shape.size(); ++axis) {
      const auto j = position.along[axis];
      const auto period = 2 * c_.shape[axis];
      const auto shifted = j + chirp_.shifts[axis];
      value =
          value *
          rotation(multiply_mod(j, shifted < period ? shifted : shifted - period, period), period);
    }
    return value;
  }

  double wide_range(std::int64_t bits, int spare) const {
    // f16 has too few exponents for more.
    const int span =
        std::min(static_cast<int>(*parameters_[0]), c_.precision == Precision::f16 ? 10 : 100);
    const int exponent = static_cast<int>(*parameters_[1]) - spare / 2 % (span + 1);
    const double size = std::ldexp(0.25 + fraction(bits) / 4, exponent);
    return spare % 2 == 0 ? size : -size;
  }

  double filter(const Position& position) const {
    double squared = 0;
    for (std::size_t axis = 0; axis < c_.shape.size(); ++axis) {
      const auto j = position.along[axis];
      const auto frequency =
          static_cast<double>(is_r2r(c_.kind) ? j : std::min(j, c_.shape[axis] - j));
      squared += frequency * frequency;
    }
    const double k = std::sqrt(squared);
    const double first = *parameters_[0];
    if (c_.input.kind == InputKind::lowpass) return k <= first * nyquist_ ? 1 : 0;
    if (c_.input.kind == InputKind::bandpass) {
      return k >= first * nyquist_ && k <= *parameters_[1] * nyquist_ ? 1 : 0;
    }
    if (k == 0) return 0;
    if (c_.input.kind == InputKind::power_law) {
      return first == 2 ? 1 / squared : exact_exp(-first * exact_log(k));
    }
    const double distance = (k - first) / *parameters_[1];
    return std::sqrt(exact_exp(-(distance * distance)) / (2 * std::numbers::pi)) / k;
  }

  const Case& c_;
  const Layout& layout_;
  std::int64_t item_;
  bool symmetric_;
  std::array<std::optional<double>, 2> parameters_;  // in the order of parameters_of()
  Pair amplitude_;
  std::int64_t impulse_ = 0;
  Shape frequencies_;
  Chirp chirp_;
  double nyquist_ = 0;
};

}  // namespace

Chirp chirp_of(const Case& c, std::int64_t item) {
  Chirp chirp{{0.5 * headroom_scale(c), 0}, {}};
  if (item != 0 || c.seed != 0) {
    chirp.factor = chirp.factor * rotation(draw(c.seed, item, -1).first / 8, full_turn);
  }
  const auto shift = static_cast<std::int64_t>(*parameter(c.input, "shift"));
  for (const auto n : c.shape)
    chirp.shifts.push_back((shift + 2 * (item % n + c.seed % n)) % (2 * n));
  return chirp;
}

void generate_input(const Case& c, std::int64_t item, std::int64_t first,
                    std::span<double> values) {
  if (is_synthesised(c) || c.input.kind == InputKind::file) {
    throw InternalError("this input does not come from the generator");
  }
  const double scale = c.input.kind == InputKind::chirp ? 1 : headroom_scale(c);
  const Layout layout = input_layout(c);
  ItemGenerator(c, layout, first_item_at_place_of(layout, item)).fill(first, scale, values);
  round_all(c.precision, values);
}

void generate_spectrum(const Case& c, std::int64_t item, std::int64_t first,
                       std::span<double> values) {
  ItemGenerator(c, output_layout(c), item).fill(first, 1, values);
}

}  // namespace fftcheck
