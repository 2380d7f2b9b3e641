#include "reports/analysis/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "cases/call.hpp"
#include "cases/lengths.hpp"
#include "cases/options/table.hpp"
#include "cases/suite/arrangement.hpp"
#include "reports/analysis/phrases.hpp"
#include "reports/store/result.hpp"

namespace fftcheck {
namespace {

// A case, with what several traits ask of it.
struct Examined {
  const Case& c;
  std::int64_t points;
  int factor_above;  // the largest of factor_limits that some prime factor exceeds; else 0
  std::vector<std::pair<Layout, Arrangement>> sides;  // none if the case names no layout
};

// Where libraries change algorithm: radix kernels, then Rader's, then Bluestein's.
constexpr std::array<int, 8> factor_limits = {2, 3, 5, 7, 13, 31, 61, 127};

struct Trait {
  std::string words;
  std::function<bool(const Examined&)> holds;
  bool of_layout = false;
};

template <class Compare>
bool has_resized_axis(const Case& c, Compare compare) {
  if (c.array.empty()) return false;
  const Shape held = input_layout(c).extents, read = extents_read(c);
  return !std::ranges::equal(held, read, std::not_fn(compare));
}

bool has_negative(const Shape& numbers) {
  return std::ranges::any_of(numbers, [](auto number) { return number < 0; });
}

void add_option_traits(std::vector<Trait>& all) {
  const auto add = [&](const std::string& words, bool (*holds)(const Case&)) {
    all.push_back({words, [holds](const Examined& e) { return holds(e.c); }});
  };
  add("with hermitian=no", [](const Case& c) { return !c.hermitian; });
  add("with fastmath", [](const Case& c) { return c.fastmath; });
  add("with normalize", [](const Case& c) { return c.normalize; });
  for (const Option& option : case_options()) {
    if (option.is_feature) add(fmt::format("with {}", option.name), option.field.is_set);
  }
  add("cropped", [](const Case& c) { return has_resized_axis(c, std::greater<>()); });
  add("padded with zeros", [](const Case& c) { return has_resized_axis(c, std::less<>()); });
  add("with an empty batch", [](const Case& c) { return batch_count(c) == 0; });
  add("with a stride of 0", [](const Case& c) { return std::ranges::count(c.in.strides, 0) > 0; });
  add("with a negative stride", [](const Case& c) { return has_negative(c.in.strides); });
  add("with a negative axis", [](const Case& c) { return has_negative(c.axes.named); });
  add("with axes out of order", [](const Case& c) {
    return !c.axes.named.empty() && !std::ranges::is_sorted(transformed_axes(c));
  });
  add("with a library option", [](const Case& c) { return !c.options.empty(); });
  add("executed repeatedly", [](const Case& c) { return c.repeat > 1; });
  add("round trips", [](const Case& c) { return c.roundtrip; });
  add("with an offset", [](const Case& c) { return c.in.offset + c.out.offset > 0; });
  add("with strides or distances", [](const Case& c) {
    return !c.in.strides.empty() || !c.out.strides.empty() || c.in.distance || c.out.distance;
  });
  add("batched", [](const Case& c) { return batch_count(c) > 1; });
  add("in place", [](const Case& c) { return c.inplace; });
  add("out of place", [](const Case& c) { return !c.inplace; });
  add("backward", [](const Case& c) { return is_backward(c); });
  add("forward", [](const Case& c) { return !is_backward(c); });
  add("without fastmath", [](const Case& c) { return !c.fastmath; });
  add("r2c or c2r", [](const Case& c) { return is_halved(c.kind); });
  add("DST", [](const Case& c) { return is_dst(c.kind); });
  add("DCT or DST", [](const Case& c) { return is_r2r(c.kind); });
  add("in half precision", [](const Case& c) { return is_half(c.precision); });
  add("in more than one dimension", [](const Case& c) { return c.shape.size() > 1; });
  add("in more than three dimensions", [](const Case& c) { return c.shape.size() > 3; });
}

void add_length_traits(std::vector<Trait>& all) {
  for (std::size_t rank = 1; rank <= 3; ++rank) {
    all.push_back({fmt::format("{}D", rank), [rank](auto& e) { return e.c.shape.size() == rank; }});
  }
  all.push_back({"with power-of-two lengths", [](auto& e) { return e.factor_above == 0; }});
  // Largest first: when several fit, the narrowest says most.
  for (auto limit = factor_limits.rbegin(); limit != factor_limits.rend(); ++limit) {
    all.push_back({*limit == 2 ? "with a length that is not a power of two"
                               : fmt::format("with a prime factor above {}", *limit),
                   [least = *limit](auto& e) { return e.factor_above >= least; }});
  }
  all.push_back({"with no prime factor above 13", [](auto& e) { return e.factor_above < 13; }});
  all.push_back({"with an odd last length", [](auto& e) { return e.c.shape.back() % 2 == 1; }});
  all.push_back({"with an even last length", [](auto& e) { return e.c.shape.back() % 2 == 0; }});
  all.push_back({"with a length of 1", [](auto& e) {
                   return std::find(e.c.shape.begin(), e.c.shape.end(), 1) != e.c.shape.end();
                 }});
  for (int bits = 32; bits >= 4; --bits) {
    const auto least = std::int64_t{1} << bits;
    all.push_back({fmt::format("with at least {} points", least),
                   [least](auto& e) { return e.points >= least; }});
  }
  for (std::int64_t most = 4; most <= 4096; most *= 4) {
    all.push_back({fmt::format("with at most {} points", most),
                   [most](auto& e) { return e.points <= most; }});
  }
}

void add_layout_traits(std::vector<Trait>& all) {
  const auto add = [&](const std::string& words, bool (*holds)(const Layout&, const Arrangement&)) {
    all.push_back({words, [holds](const Examined& e) {
                     return std::any_of(e.sides.begin(), e.sides.end(), [&](const auto& side) {
                       return holds(side.first, side.second);
                     });
                   }});
  };
  using Side = const Layout&;
  using Spacing = const Arrangement&;
  add("with an element stride", [](Side side, Spacing) { return side.strides.back() > 1; });
  add("with padding", [](Side, Spacing spacing) {
    return spacing.gap > 0 || spacing.more_padding != Shape(spacing.more_padding.size());
  });
  add("interleaved", [](Side, Spacing spacing) { return spacing.interleaved; });
  add("transposed", [](Side, Spacing spacing) {
    return !std::is_sorted(spacing.order.begin(), spacing.order.end());
  });
  add("with real rows padded as in place",
      [](Side, Spacing spacing) { return spacing.spectrum_rows; });
  add("with real data at an odd offset",
      [](Side side, Spacing) { return !side.complex && side.offset % 2 == 1; });
  add("with real rows an odd distance apart", [](Side side, Spacing) {
    const auto odd = [](std::int64_t count) { return count % 2 == 1; };
    return !side.complex && ((side.batch > 1 && odd(side.distance)) ||
                             std::any_of(side.strides.begin(), side.strides.end() - 1, odd));
  });
}

const std::vector<Trait>& all_traits() {
  static const std::vector<Trait> traits = [] {
    std::vector<Trait> all;
    for (const auto kind : all_values<Kind>()) {
      all.push_back({std::string(name_of(kind)), [kind](auto& e) { return e.c.kind == kind; }});
    }
    for (const auto precision : all_values<Precision>()) {
      all.push_back({fmt::format("in {}", name_of(precision)),
                     [precision](auto& e) { return e.c.precision == precision; }});
    }
    add_option_traits(all);
    add_length_traits(all);
    for (const auto input : all_values<InputKind>()) {
      all.push_back({fmt::format("with {} input", name_of(input)),
                     [input](auto& e) { return e.c.input.kind == input; }});
    }
    const std::size_t first_of_layout = all.size();
    add_layout_traits(all);
    all.push_back({"with more than one row",
                   [](auto& e) { return e.points * batch_count(e.c) > e.c.shape.back(); }});
    for (std::size_t i = first_of_layout; i < all.size(); ++i) all[i].of_layout = true;
    return all;
  }();
  return traits;
}

int exceeded_factor_limit(const Case& c) {
  int exceeded = 0;
  for (const int limit : factor_limits) {
    if (is_smooth(c, limit)) break;
    exceeded = limit;
  }
  return exceeded;
}

}  // namespace

Traits traits_of(std::string_view name) {
  const auto c = case_of(name);
  return c ? traits_of(*c) : Traits();
}

Traits traits_of(const Case& c) {
  Traits traits;
  Examined examined{c, points(c), exceeded_factor_limit(c)};
  if (c.array.empty() && (c.in != Placement{} || c.out != Placement{})) {
    for (const Layout& side : {input_layout(c), output_layout(c)})
      examined.sides.emplace_back(side, arrangement_of(c, side));
  }
  const auto& all = all_traits();
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].holds(examined)) traits.set(i);
  }
  return traits;
}

const Traits& layout_traits() {
  static const Traits mask = [] {
    Traits bits;
    for (std::size_t i = 0; i < all_traits().size(); ++i) bits[i] = all_traits()[i].of_layout;
    return bits;
  }();
  return mask;
}

std::string describe(const Traits& traits) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < all_traits().size(); ++i) {
    if (traits[i]) words.push_back(all_traits()[i].words);
  }
  return in_prose(std::move(words));
}

}  // namespace fftcheck
