#include "harness/hunt/outlook.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "cases/lengths.hpp"
#include "core/hash.hpp"

namespace fftcheck::hunt {
namespace {

template <class Visit>
void for_each_pair(const Traits& traits, Visit visit) {
  std::vector<std::size_t> bits;
  for (std::size_t bit = 0; bit < traits.size(); ++bit) {
    if (!traits[bit]) continue;
    bits.push_back(bit);
    for (const auto other : bits) visit(bit * traits.size() + other);
  }
}

template <class... Parts>
std::uint64_t cell_of(Parts... parts) {
  std::uint64_t key = 0;
  ((key = key * 1'000'003 + static_cast<std::uint64_t>(parts) + 1), ...);
  return key;
}

int bits_in(std::int64_t n) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(n - 1)));
}

// Up to a thousand, nearly every length fits a single kernel.
int size_band(std::int64_t n) {
  return bits_in(n) <= 5 ? 0 : bits_in(n) <= 10 ? 1 : (bits_in(n) - 7) / 2;
}

// Some libraries choose their code by a few broad classes, and others have a kernel for each
// length.
struct AxisKeys {
  std::uint64_t broad, narrow, exact;
};

std::vector<AxisKeys> keys_of_axes(const Case& c) {
  std::vector<AxisKeys> keys;
  for (std::size_t axis = 0; axis < c.shape.size(); ++axis) {
    const std::int64_t n = std::max<std::int64_t>(1, underlying_length(c.kind, c.shape[axis]));
    const std::int64_t largest = largest_prime_factor(n);
    const int algorithm =
        largest <= 2    ? 0
        : largest <= 13 ? 1
                        : (fftcheck::is_smooth(largest - 1, 13) ? 2 : 4) + (largest > 127 ? 1 : 0);
    const bool last = axis + 1 == c.shape.size();
    const bool contiguous = last && (c.in.strides.empty() || c.in.strides.back() == 1);
    const auto broad = cell_of(c.kind, c.inverse, c.precision, contiguous, size_band(n), algorithm);
    // Before its last axis, a real transform is a complex one.
    const auto role = cell_of(last || is_r2r(c.kind) ? c.kind : Kind::c2c, c.precision, contiguous);
    keys.push_back(
        {broad, cell_of(role, bits_in(n), bits_in(largest + 1), n % 2), cell_of(role, n)});
  }
  return keys;
}

// The first is for the whole of it. The others are for each of its parts, on a short or a long row,
// so that even a slow library soon meets every part with every kind.
std::vector<std::uint64_t> keys_of_layout(const Case& c, const Traits& traits) {
  const std::int64_t row = c.shape.back();
  const Traits parts = traits & layout_traits();
  std::vector<std::uint64_t> keys = {
      cell_of(c.kind, c.precision, c.inplace, std::hash<Traits>()(parts), size_band(row), row % 2)};
  const auto add = [&](std::uint64_t part) {
    keys.push_back(cell_of(c.kind, part, size_band(row) / 2, row % 2));
  };
  for (std::size_t bit = 0; bit < parts.size(); ++bit) {
    if (parts[bit]) add(bit);
  }
  for (const auto& option : c.options) add(hash_text(option.first));
  return keys;
}

}  // namespace

void Declines::note(const Traits& traits, bool declined) {
  for_each_pair(
      traits, [&](std::size_t pair) { ++(declined ? pairs_[pair].declined : pairs_[pair].taken); });
}

double Declines::chance(const Traits& traits) const {
  double highest = 0;
  for_each_pair(traits, [&](std::size_t pair) {
    // One case that was taken shows that the pair alone is no reason.
    const auto [declined, taken] = pairs_[pair];
    highest = std::max(highest, declined / (declined + 10.0 * taken + 2));
  });
  // Among hundreds of pairs, some have been declined a few times by chance.
  return std::max(0.0, (highest - 0.7) / 0.3);
}

Novelty::Cell Novelty::cell(std::uint64_t key) const {
  const auto found = cells_.find(key);
  return found == cells_.end() ? Cell{} : found->second;
}

void Novelty::tried(const Case& c, const Traits& traits) {
  for (const auto key : keys_of_layout(c, traits)) ++cells_[key].tries;
  for (const AxisKeys& keys : keys_of_axes(c)) {
    if (!axes_.insert(keys.exact).second) continue;
    ++cells_[keys.broad].tries;
    ++cells_[keys.narrow].tries;
  }
}

void Novelty::gained(const Case& c, int new_paths) {
  const double share = std::min(1.0, new_paths / static_cast<double>(c.shape.size()));
  for (const AxisKeys& keys : keys_of_axes(c)) {
    for (Cell* each : {&cells_[keys.broad], &cells_[keys.narrow]})
      each->gains = std::min(each->tries, each->gains + share);
  }
}

double Novelty::of_lengths(const Case& c) const {
  double sum = 0;
  for (const AxisKeys& keys : keys_of_axes(c)) {
    const Cell broad = cell(keys.broad), narrow = cell(keys.narrow);
    // A class's first case always gains, which says little about its second.
    const double usual = std::max(1.0, broad.gains) / (1 + broad.tries);
    const double rate = (narrow.gains + 4 * usual) / (narrow.tries + 4);
    sum += std::pow(std::min(rate, 2 * usual), 2) * (axes_.contains(keys.exact) ? 0.02 : 1);
  }
  return sum;
}

double Novelty::of_layout(const Case& c, const Traits& traits) const {
  const auto keys = keys_of_layout(c, traits);
  const auto rarity = [&](std::uint64_t key) { return 1 / (1 + cell(key).tries); };
  double rarest_part = 0;
  for (auto key = keys.begin() + 1; key != keys.end(); ++key)
    rarest_part = std::max(rarest_part, rarity(*key));
  return (rarity(keys.front()) + rarest_part) / 2;
}

}  // namespace fftcheck::hunt
