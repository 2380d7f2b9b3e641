#include "harness/investigate/variants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <set>

#include "cases/lengths.hpp"
#include "cases/name.hpp"

namespace fftcheck {
namespace {

using Edit = std::function<void(Case&)>;

// Nothing if the edit changes nothing, or makes the case invalid.
std::optional<Case> edited(const Case& original, const Edit& edit) {
  Case c = original;
  edit(c);
  // A user's data fits one shape only.
  if (c.input.kind == InputKind::file && (c.shape != original.shape || c.batch != original.batch))
    return std::nullopt;
  try {
    c = canonical(c);
  } catch (const UsageError&) {
    return std::nullopt;
  }
  return c == original ? std::nullopt : std::optional(c);
}

void pack(Case& c) { c.in = c.out = {}; }

Shape each_length(Shape shape, const std::function<std::int64_t(std::int64_t)>& change) {
  for (auto& n : shape) n = n == 1 ? 1 : change(n);
  return shape;
}

// The switches that can simply be turned off.
std::vector<std::tuple<const char*, const char*, Edit>> simplifications() {
  return {{"fast math", "precise math", [](Case& c) { c.fastmath = false; }},
          {"layout", "a packed layout", pack},
          {"batch", "a batch of 1", [](Case& c) { c.batch = 1; }},
          {"scaling", "no normalize", [](Case& c) { c.normalize = false; }},
          {"reuse of the plan", "a single run", [](Case& c) { c.repeat = 1; }},
          {"the round trip", "the forward step alone", [](Case& c) { c = steps(c).front(); }},
          {"library options", "the library's defaults", [](Case& c) { c.options.clear(); }},
          {"input data", "uniform input", [](Case& c) { c.input = {}; }}};
}

// Divisors keep the radices that a length has. A prime has none, so there the smaller primes, which
// take the same algorithm, are tried.
std::vector<std::int64_t> shorter_lengths(std::int64_t n) {
  std::set<std::int64_t> lengths;
  for (std::int64_t d = 2; d * d <= n; ++d) {
    if (n % d == 0) lengths.insert({d, n / d});
  }
  if (lengths.empty()) {
    for (std::int64_t p = 2; p < n; p += p < 32 ? 1 : p / 2) {
      while (!is_prime(p)) ++p;
      if (p < n) lengths.insert(p);
    }
  }
  return {lengths.begin(), lengths.end()};
}

}  // namespace

std::vector<Variant> one_factor_variants(const Case& c) {
  std::vector<Variant> variants;
  const auto add = [&](std::string factor, std::string change, const Edit& edit) {
    const auto variant = edited(c, edit);
    if (variant && std::none_of(variants.begin(), variants.end(),
                                [&](const Variant& v) { return v.c == *variant; })) {
      variants.push_back({std::move(factor), std::move(change), *variant});
    }
  };
  add("Hermitian symmetry", "valid input", [](Case& v) { v.hermitian = true; });
  for (const auto& [factor, change, edit] : simplifications()) add(factor, change, edit);
  const Precision other = c.precision == Precision::f32 ? Precision::f64 : Precision::f32;
  add("precision", std::string(name_of(other)), [&](Case& v) { v.precision = other; });

  const bool power_of_two = is_smooth(c, 2);
  const auto add_shape = [&](const Shape& shape) {
    add("length", shape_name(shape), [&](Case& v) { v.shape = shape; });
  };
  // Two more rather than one, so that a real transform stays even.
  add_shape(each_length(c.shape, [&](auto n) {
    return power_of_two ? n + 2
                        : static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(n)));
  }));
  add_shape(each_length(c.shape, [&](auto n) { return power_of_two ? n / 2 : n - 1; }));

  add("placement", c.inplace ? "out of place" : "in place",
      [](Case& v) { v.inplace = !v.inplace; });
  add("direction", c.inverse ? "forward" : "inverse", [](Case& v) { v.inverse = !v.inverse; });
  if (c.input == Input{})
    add("input data", "another seed", [](Case& v) { v.seed = v.seed == 0 ? 1 : 0; });
  if (c.batch == 1) add("batch", "a batch of 2", [](Case& v) { v.batch = 2; });
  if (c.precision != Precision::f64)
    add("fast math", "fast math", [](Case& v) { v.fastmath = true; });
  return variants;
}

std::vector<Case> smaller_cases(const Case& c) {
  std::vector<Case> cases;
  const auto add = [&](const Edit& edit) {
    if (auto smaller = edited(c, edit)) cases.push_back(std::move(*smaller));
  };
  for (const auto& simplification : simplifications()) add(std::get<Edit>(simplification));
  add([](Case& v) { v.seed = 0; });
  add([](Case& v) { v.inverse = false; });
  for (std::size_t axis = 0; axis < c.shape.size(); ++axis) {
    add([&](Case& v) {
      for (Shape* counts : {&v.shape, &v.in.strides, &v.out.strides}) {
        if (!counts->empty()) counts->erase(counts->begin() + static_cast<std::ptrdiff_t>(axis));
      }
    });
  }
  for (std::size_t axis = 0; axis < c.shape.size(); ++axis) {
    for (const auto n : shorter_lengths(c.shape[axis])) add([&](Case& v) { v.shape[axis] = n; });
  }
  // Halving steps find the least count in a logarithmic number of rounds.
  for (std::int64_t step = c.batch / 2; step > 0; step /= 2) add([&](Case& v) { v.batch -= step; });
  for (std::int64_t step = c.repeat / 2; step > 0; step /= 2)
    add([&](Case& v) { v.repeat -= step; });
  return cases;
}

}  // namespace fftcheck
