#include "harness/check/conventions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "cases/call.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

std::vector<Case> kinds_between(const Reading& reading) {
  std::vector<Case> kinds;
  const bool real = !reading.input.complex;
  if (reading.output.complex) {
    if (real) kinds = {{.kind = Kind::r2c}, {.kind = Kind::ihfft}};
    kinds.push_back({.realinput = real});
    kinds.push_back({.inverse = true, .realinput = real});
    return kinds;
  }
  if (real) {
    for (const Kind kind : {Kind::dct2, Kind::dct3, Kind::dct1, Kind::dct4, Kind::dst2, Kind::dst3,
                            Kind::dst1, Kind::dst4})
      kinds.push_back({.kind = kind});
  }
  // These take a real spectrum too, as when an autocorrelation is made from a power spectrum.
  kinds.push_back({.kind = Kind::c2r});
  kinds.push_back({.kind = Kind::hfft});
  return kinds;
}

// An axis whose length changes must be transformed, and any other may be.
std::vector<Shape> sets_of_axes(const Shape& from, const Shape& to) {
  std::vector<Shape> sets = {{}};
  for (std::size_t axis = 0; axis < from.size(); ++axis) {
    const std::vector<Shape> without = from[axis] == to[axis] ? sets : std::vector<Shape>{};
    for (Shape& set : sets) set.push_back(static_cast<std::int64_t>(axis));
    sets.insert(sets.end(), without.begin(), without.end());
  }
  std::erase(sets, Shape{});
  return sets;
}

// A Fourier transform along an axis of length 1 changes nothing, so with that axis it would only be
// another name for the same convention. The halved axis of a c2r still drops the imaginary part.
bool has_idle_axis(const Case& c) {
  if (is_r2r(c.kind) || c.shape.size() == 1) return false;
  for (std::size_t i = 0; i < c.shape.size() - (has_halved_input(c.kind) ? 1 : 0); ++i) {
    if (c.shape[i] == 1 && c.array[c.axes.named[i]] == 1) return true;
  }
  return false;
}

void add_scalings(Case c, std::vector<Case>& all) {
  if (has_idle_axis(c) || std::ranges::min(c.shape) < (c.kind == Kind::dct1 ? 2 : 1)) return;
  for (const Norm norm : {Norm::backward, Norm::ortho, Norm::forward}) {
    c.norm = norm;
    all.push_back(c);
  }
}

// The output gives the length of each axis, but for a halved one, which may be even or odd.
void add_lengths(Case c, const Shape& to, std::vector<Case>& all) {
  for (const auto axis : c.axes.named) c.shape.push_back(to[axis]);
  if (has_halved_output(c.kind)) {
    c.shape.back() = 2 * c.shape.back() - 2;
    add_scalings(c, all);
    ++c.shape.back();
  }
  add_scalings(c, all);
}

bool crops_or_pads(const Case& c) {
  const Shape read = extents_read(c);
  return !std::ranges::equal(read, c.axes.named, {}, {}, [&](auto axis) { return c.array[axis]; });
}

auto oddness(const Case& c) {
  return std::tuple(points(c) == 1, std::ranges::count(c.shape, 1), crops_or_pads(c),
                    c.kind != plain_kind(c.kind), c.norm != Norm::backward,
                    !std::ranges::is_sorted(c.axes.named));
}

bool are_last_axes(const std::vector<std::size_t>& axes, std::size_t rank) {
  return std::ranges::is_sorted(axes) && axes.front() == rank - axes.size();
}

template <class Numbers>
std::string python_tuple(const Numbers& numbers) {
  std::vector<std::string> texts;
  texts.reserve(numbers.size());
  for (const auto number : numbers) texts.push_back(std::to_string(number));
  return texts.size() == 1 ? texts[0] : "(" + join(texts, ", ") + ")";
}

}  // namespace

std::vector<Case> conventions_for(const Reading& reading) {
  std::vector<Case> all;
  const std::vector<Shape> sets = sets_of_axes(reading.input.shape, reading.output.shape);
  for (Case c : kinds_between(reading)) {
    c.precision = reading.precision;
    c.array = reading.input.shape;
    for (const Shape& axes : sets) {
      // Only the halved axis has a place of its own in the order. Julia halves the first.
      for (std::size_t back = 1; back <= (is_halved(c.kind) ? axes.size() : 1); ++back) {
        c.axes.named = axes;
        const auto halved = c.axes.named.end() - static_cast<std::ptrdiff_t>(back);
        std::rotate(halved, halved + 1, c.axes.named.end());
        add_lengths(c, reading.output.shape, all);
      }
    }
  }
  std::vector<std::pair<decltype(oddness({})), std::size_t>> order;
  order.reserve(all.size());
  for (const Case& c : all) order.emplace_back(oddness(c), order.size());
  std::ranges::sort(order);
  std::vector<Case> sorted;
  sorted.reserve(all.size());
  for (const auto& place : order) sorted.push_back(std::move(all[place.second]));
  return sorted;
}

Case case_for(Case convention) {
  Case c = canonical(std::move(convention));
  if (!are_last_axes(transformed_axes(c), c.array.size())) return c;
  c.axes = {};
  if (!is_resized(c) && c.array.size() <= c.shape.size() + 1) {
    c.batch = batch_count(c);
    c.array.clear();
  }
  return canonical(std::move(c));
}

std::string python_call(const Case& c) {
  const bool several = c.shape.size() > 1;
  std::string function(is_r2r(c.kind) ? name_of(c.kind).substr(0, 3) : name_of(c.kind));
  if (c.kind == Kind::c2c) function = c.inverse ? "ifft" : "fft";
  if (c.kind == Kind::r2c) function = "rfft";
  if (c.kind == Kind::c2r) function = "irfft";
  const bool in_numpy = !is_r2r(c.kind) && (!several || c.kind == plain_kind(c.kind));
  std::string call =
      fmt::format("{}.fft.{}{}(x", in_numpy ? "numpy" : "scipy", function, several ? "n" : "");
  if (is_r2r(c.kind)) call += fmt::format(", type={}", r2r_type(c.kind));
  if (is_resized(c) || has_halved_input(c.kind))
    call += fmt::format(", {}={}", several ? "s" : "n", python_tuple(c.shape));
  // Counted from the end, they also suit a batch of one, which the name does not show.
  Shape axes(c.shape.size());
  std::iota(axes.begin(), axes.end(), -std::ssize(axes));
  call += fmt::format(", {}={}", several ? "axes" : "axis",
                      python_tuple(c.axes.named.empty() ? axes : c.axes.named));
  const Norm unnamed = is_backward(c) && !c.normalize ? Norm::forward : Norm::backward;
  if (const Norm norm = c.norm.value_or(unnamed); norm != Norm::backward)
    call += fmt::format(", norm='{}'", name_of(norm));
  return call + ")";
}

}  // namespace fftcheck
