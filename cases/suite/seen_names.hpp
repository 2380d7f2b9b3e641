// Remembers names in 32 to 64 bytes each, whatever their length.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace fftcheck {

// A name is kept as 128 bits of hash: the chance that two of a billion collide is below 1e-20.
class SeenNames {
 public:
  // A bounded set holds at least this many of the latest names, and at most twice as many.
  static constexpr std::size_t generation = std::size_t{1} << 17;

  explicit SeenNames(bool bounded) : bounded_(bounded) {}

  // False if the name is there already.
  bool insert(std::string_view name);

 private:
  using Key = std::array<std::uint64_t, 2>;
  // Open addressing: a power of two of slots, at most half of them used, the others zero.
  using Table = std::vector<Key>;

  static Key& slot_for(Table& table, const Key& key);
  void make_room();

  bool bounded_;
  Table current_ = Table(64);
  Table previous_ = Table(1);
  std::size_t used_ = 0;
};

}  // namespace fftcheck
