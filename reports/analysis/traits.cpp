#include "reports/analysis/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "cases/lengths.hpp"
#include "cases/options/table.hpp"
#include "reports/analysis/phrases.hpp"
#include "reports/store/result.hpp"

namespace fftcheck {
namespace {

// A case, with what several traits ask of it.
struct Examined {
  const Case& c;
  std::int64_t points;
  int factor_above;  // the largest of factor_limits that some prime factor exceeds; else 0
};

// Where libraries change algorithm: radix kernels, then Rader's, then Bluestein's.
constexpr std::array<int, 8> factor_limits = {2, 3, 5, 7, 13, 31, 61, 127};

struct Trait {
  std::string words;
  std::function<bool(const Examined&)> holds;
};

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
  add("with a library option", [](const Case& c) { return !c.options.empty(); });
  add("executed repeatedly", [](const Case& c) { return c.repeat > 1; });
  add("round trips", [](const Case& c) { return c.roundtrip; });
  add("with an offset", [](const Case& c) { return c.in.offset + c.out.offset > 0; });
  add("with strides or distances", [](const Case& c) {
    return !c.in.strides.empty() || !c.out.strides.empty() || c.in.distance || c.out.distance;
  });
  add("batched", [](const Case& c) { return c.batch > 1; });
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
  Traits traits;
  const auto c = case_of(name);
  if (!c) return traits;
  const Examined examined{*c, points(*c), exceeded_factor_limit(*c)};
  const auto& all = all_traits();
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].holds(examined)) traits.set(i);
  }
  return traits;
}

std::string describe(const Traits& traits) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < all_traits().size(); ++i) {
    if (traits[i]) words.push_back(all_traits()[i].words);
  }
  return in_prose(std::move(words));
}

}  // namespace fftcheck
