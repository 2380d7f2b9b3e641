// Random choices that are the same on every platform. The random suite's cases depend on each draw
// here staying as it is.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <numeric>
#include <random>

namespace fftcheck {

class Dice {
 public:
  explicit Dice(std::mt19937_64& engine) : engine_(engine) {}

  // Both ends included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(engine_() % static_cast<std::uint64_t>(high - low + 1));
  }
  bool percent(int chance) { return between(1, 100) <= chance; }

  // From 2^(bits - 1) + 1 to 2^bits.
  std::int64_t of_bits(std::int64_t bits) {
    const std::int64_t top = std::int64_t{1} << bits;
    return between(top / 2 + 1, top);
  }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[between(0, static_cast<std::int64_t>(choices.size()) - 1)];
  }

  // An element of a container that is not empty.
  template <class List>
  auto& among(List& list) {
    return list[static_cast<std::size_t>(between(0, std::ssize(list) - 1))];
  }

  // An enumerator, given the weight of each in their order.
  template <class E>
  E weighted(std::initializer_list<int> weights) {
    auto rest = between(1, std::accumulate(weights.begin(), weights.end(), 0));
    int value = 0;
    while ((rest -= weights.begin()[value]) > 0) ++value;
    return static_cast<E>(value);
  }

 private:
  std::mt19937_64& engine_;
};

}  // namespace fftcheck
