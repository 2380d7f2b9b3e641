// The part of drawing.hpp that makes calls on arrays, as programs that use a framework make them.
#include "harness/hunt/drawing.hpp"

#include <algorithm>

#include "cases/options/table.hpp"

namespace fftcheck::hunt {
namespace {

// The batch is shared out among a few axes, each of which may stand anywhere.
Holding spread_over_axes(Dice& dice, const Case& c) {
  Holding holding;
  for (std::size_t place = 0; place < c.shape.size(); ++place) holding.axes.push_back({place});
  std::int64_t rest = c.batch;
  for (auto count = dice.one_of({0, 1, 1, 1, 2, 2, 3}); count > 0 || rest > 1; --count) {
    const std::int64_t length = count <= 1 && rest > 1 ? rest : dice.between(1, 4);
    rest /= length;
    const auto at = dice.percent(60) ? 0 : dice.between(0, std::ssize(holding.axes));
    holding.axes.insert(holding.axes.begin() + at, {.length = length});
  }
  return holding;
}

void depart_from_plain_call(Dice& dice, const Case& c, Holding& holding) {
  enum class Way {
    named,
    permuted,
    resized,
    empty,
    sliced,
    reversed,
    broadcast,
    transposed,
    offset
  };
  Holding::Axis& axis = dice.among(holding.axes);
  switch (dice.weighted<Way>({20, 20, 30, 4, 8, 6, 5, 8, 4})) {
    case Way::named:
      holding.names_axes = true;
      for (Holding::Axis& each : holding.axes) each.from_end = dice.percent(60);
      break;
    case Way::permuted: std::swap(axis, dice.among(holding.axes)); break;
    case Way::resized:
      if (!axis.place) break;
      axis.length =
          dice.one_of({-1, 1}) * dice.between(1, dice.percent(50) ? 3 : c.shape[*axis.place]);
      break;
    case Way::empty:
      if (!axis.place) axis.length = 0;
      break;
    case Way::sliced: (dice.percent(50) ? axis.step : axis.padding) = dice.between(2, 3); break;
    case Way::reversed: axis.step = -dice.between(1, 2); break;
    case Way::broadcast: axis.step = 0; break;
    case Way::transposed: axis.depth = dice.one_of({-9, 9}); break;
    case Way::offset: holding.offset = dice.between(1, 5); break;
  }
}

}  // namespace

void change_call(Dice& dice, Form& form) {
  Case& c = form.c;
  if (is_halved(c.kind) && dice.percent(25))
    form.set_kind(has_halved_input(c.kind) ? Kind::hfft : Kind::ihfft);
  if (!form.held) form.held = spread_over_axes(dice, c);
  c.roundtrip = false;
  c.normalize &= is_backward(c);
  do {
    depart_from_plain_call(dice, c, *form.held);
  } while (dice.percent(65));
}

void keep_to_features(Form& form, const std::vector<std::string>& features) {
  for (const Option* option : features_of(form.c)) {
    if (std::ranges::count(features, option->name) == 0) option->field.reset(form.c);
  }
  if (form.c.kind != plain_kind(form.c.kind) && first_missing_feature(form.c, features))
    form.set_kind(plain_kind(form.c.kind));
}

}  // namespace fftcheck::hunt
