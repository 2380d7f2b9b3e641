#include "harness/hunt/drawing.hpp"

#include <algorithm>
#include <bit>

#include "cases/lengths.hpp"
#include "cases/options/table.hpp"
#include "cases/suite/number_range.hpp"
#include "harness/hunt/length_class.hpp"

namespace fftcheck::hunt {
namespace {

std::int64_t bits_of(std::int64_t n) {
  return std::max(1, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(n - 1))));
}

std::size_t any_axis(Dice& dice, const Case& c) {
  return static_cast<std::size_t>(dice.between(0, std::ssize(c.shape) - 1));
}

// The long axis decides most, so it is chosen half of the time.
std::size_t telling_axis(Dice& dice, const Case& c) {
  if (dice.percent(50)) return any_axis(dice, c);
  return static_cast<std::size_t>(std::max_element(c.shape.begin(), c.shape.end()) -
                                  c.shape.begin());
}

std::int64_t smooth_from(std::int64_t n, std::int64_t radix) {
  return member_from({Family::smooth, 1, max_range_end, 1, radix}, n).value_or(1);
}

std::int64_t prime_from(std::int64_t n) {
  while (!is_prime(n)) ++n;
  return n;
}

// Libraries have kernels of their own for primes up to somewhere between 31 and a few thousand.
std::int64_t with_middling_primes(Dice& dice, std::int64_t about) {
  std::int64_t product = 1;
  for (auto count = dice.one_of({1, 1, 1, 2, 2, 3}); count > 0 && 12 * product < about; --count) {
    const std::int64_t most = dice.one_of<std::int64_t>({31, 61, 61, 127, 127, 1024, 8192});
    product *=
        prime_from(dice.between(14, std::max<std::int64_t>(14, std::min(most, about / product))));
  }
  return product * smooth_from(std::max<std::int64_t>(1, about / product),
                               dice.one_of<std::int64_t>({2, 5, 13}));
}

// Rader's algorithm takes a prime p by a transform of length p - 1.
std::int64_t prime_after_smooth(std::int64_t about) {
  std::int64_t n = smooth_from(about, 13);
  while (!is_prime(n + 1)) n = smooth_from(n + 1, 13);
  return n + 1;
}

std::int64_t length_of_bits(Dice& dice, const Case& c, std::int64_t bits) {
  enum class Sort {
    power_of_two,
    smooth,
    smooth_13,
    middling_primes,
    rader,
    prime,
    beside_round,
    any
  };
  const std::int64_t about = dice.of_bits(bits), top = std::int64_t{1} << bits;
  std::int64_t n = about;
  switch (is_half(c.precision) && dice.percent(60)
              ? Sort::power_of_two
              : dice.weighted<Sort>({15, 18, 10, 25, 5, 8, 5, 14})) {
    case Sort::power_of_two: n = top; break;
    case Sort::smooth: n = smooth_from(about, dice.one_of<std::int64_t>({3, 5, 7})); break;
    case Sort::smooth_13: n = smooth_from(about, 13); break;
    case Sort::middling_primes: n = with_middling_primes(dice, about); break;
    case Sort::rader: n = prime_after_smooth(about); break;
    case Sort::prime: n = prime_from(about); break;
    case Sort::beside_round: n = top + dice.one_of({-2, -1, 1, 2}); break;
    case Sort::any: break;
  }
  // Type I is a transform of the next or the previous length.
  if (dice.percent(70)) n += n - underlying_length(c.kind, n);
  return std::max<std::int64_t>(1, n);
}

Kind draw_kind(Dice& dice) { return dice.weighted<Kind>({26, 19, 19, 5, 5, 5, 5, 4, 4, 4, 4}); }
Precision draw_precision(Dice& dice) { return dice.weighted<Precision>({14, 5, 47, 34}); }

// The size is shared out among the axes and the batch, evenly or with nearly all of it for one.
void draw_sizes(Dice& dice, Case& c, std::int64_t total_bits) {
  const auto rank = std::min<std::int64_t>(total_bits, 1 + dice.weighted<int>({44, 32, 20, 4}));
  const bool batched = total_bits > rank && dice.percent(45);
  Shape bits(static_cast<std::size_t>(rank + (batched ? 1 : 0)), 1);
  std::int64_t& favourite =
      dice.percent(15) ? bits.back() : bits[static_cast<std::size_t>(dice.between(0, rank - 1))];
  const int lean = dice.one_of({0, 50, 90, 100});
  for (auto spare = total_bits - std::ssize(bits); spare > 0; --spare)
    ++(dice.percent(lean) ? favourite : dice.among(bits));
  if (batched)
    c.batch = dice.percent(40) ? std::int64_t{1} << bits.back()
                               : dice.of_bits(bits.back()) + dice.between(0, 1);
  bits.resize(static_cast<std::size_t>(rank));
  for (const auto each : bits)
    c.shape.push_back(each == 1 ? dice.one_of({1, 2, 2, 3, 3}) : length_of_bits(dice, c, each));
}

// Applications mostly depart from a packed layout in one way.
void depart_from_packed(Dice& dice, const Case& c, Arrangement& side) {
  enum class Way {
    spectrum_rows,
    padded_rows,
    aligned_rows,
    gap,
    step,
    interleaved,
    transposed,
    offset
  };
  const int real = is_halved(c.kind) && !c.inplace ? 1 : 0;
  switch (dice.weighted<Way>({25 * real, 18, 8, 8, 12, 12, 8, 12})) {
    case Way::spectrum_rows: side.spectrum_rows = true; break;
    case Way::padded_rows: dice.among(side.more_padding) = dice.of_bits(dice.between(0, 4)); break;
    case Way::aligned_rows: side.more_padding.back() = 32 - c.shape.back() % 32; break;
    case Way::gap: side.gap = dice.of_bits(dice.between(0, 10)); break;
    case Way::step:
      side.step = dice.percent(80) ? dice.between(2, 4) : dice.of_bits(dice.between(3, 10));
      break;
    case Way::interleaved: side.interleaved = true; break;
    case Way::transposed: std::swap(dice.among(side.order), side.order.back()); break;
    case Way::offset: side.offset = dice.of_bits(dice.between(0, 8)); break;
  }
}

}  // namespace

Form draw_form(Dice& dice, int least_bits, int most_bits) {
  Case c{draw_kind(dice), draw_precision(dice)};
  draw_sizes(dice, c, dice.between(least_bits, most_bits));
  for (const Option& option : case_options()) {
    if (dice.percent(option.draw.percent)) option.draw.set(c, dice);
  }
  for (const Option& option : case_options()) {
    if (option.field.is_set(c) && option.conflict != nullptr && option.conflict(c) != nullptr)
      option.field.reset(c);
  }
  Form form(c);
  if (dice.percent(35)) change_layout(dice, form);
  return form;
}

void change_factors(Dice& dice, Form& form) {
  std::int64_t& n = form.c.shape[telling_axis(dice, form.c)];
  const int direction = dice.one_of({-1, 1});
  const std::int64_t factor = dice.one_of<std::int64_t>({2, 2, 3, 5, 7, 11, 13});
  switch (dice.between(0, 4)) {
    case 0: n = std::max<std::int64_t>(1, n + direction * dice.between(1, 2)); break;
    case 1: n = member_of(class_of(n), n + direction, direction).value_or(n); break;
    case 2: n = n % factor == 0 && direction < 0 ? n / factor : n * factor; break;
    case 3:
      n = n / largest_prime_factor(n) *
          prime_from(dice.between(2, std::max<std::int64_t>(16, 2 * largest_prime_factor(n))));
      break;
    default: n = length_of_bits(dice, form.c, bits_of(n));
  }
}

void change_size(Dice& dice, Form& form) {
  if (dice.percent(30)) {
    form.c.batch = dice.percent(50) ? dice.between(1, 5) : dice.of_bits(dice.between(3, 17));
    return;
  }
  std::int64_t& n = form.c.shape[telling_axis(dice, form.c)];
  const std::int64_t shift = dice.between(1, 6);
  if (dice.percent(50)) {
    n <<= shift;
  } else {
    n = length_of_bits(dice, form.c,
                       std::max<std::int64_t>(1, bits_of(n) + dice.one_of({-1, 1, 1}) * shift));
  }
}

void change_transform(Dice& dice, Form& form) {
  Case& c = form.c;
  if (dice.percent(65)) {
    c.inverse = !c.roundtrip && dice.percent(35);
    form.set_kind(draw_kind(dice));
  }
  if (dice.percent(50)) c.precision = draw_precision(dice);
  if (dice.percent(30)) c.inplace = !c.inplace;
  if (dice.percent(25)) c.batch = c.batch > 1 ? 1 : dice.between(2, 5);
}

void change_axes(Dice& dice, Form& form, const Case& other) {
  Shape& shape = form.c.shape;
  const std::size_t axis = any_axis(dice, form.c);
  const std::int64_t length =
      dice.percent(50) ? dice.among(other.shape) : dice.one_of({2, 2, 3, 4, 5, 8, 16, 33});
  const auto way = dice.between(0, 3);
  if (shape.size() == 1 || (way == 0 && shape.size() < 4)) {
    form.insert_axis(dice.percent(65) ? shape.size() : axis, length);
  } else if (way == 1) {
    form.erase_axis(axis);
  } else if (way == 2) {
    std::swap(shape[axis], shape.back());
  } else {
    shape[axis] = length;
  }
}

void change_layout(Dice& dice, Form& form) {
  if (dice.percent(60)) form.in = form.out = form.packed();
  // Only a second row shows where the first one ends.
  if (form.c.batch == 1 && dice.percent(form.c.shape.size() == 1 ? 80 : 25))
    form.c.batch = dice.between(2, 5);
  do {
    Arrangement& side = form.c.inplace || dice.percent(50) ? form.out : form.in;
    depart_from_packed(dice, form.c, side);
    if (dice.percent(55)) form.in = form.out = Arrangement(side);
  } while (dice.percent(25));
}

void change_option(Dice& dice, Form& form) {
  const Option* option = &dice.among(case_options());
  // Rare options get a larger share here than in a new case.
  while (option->draw.set == nullptr || !dice.percent(10 + option->draw.percent))
    option = &dice.among(case_options());
  if (option->field.is_set(form.c) && dice.percent(60)) {
    option->field.reset(form.c);
  } else {
    option->draw.set(form.c, dice);
  }
}

}  // namespace fftcheck::hunt
