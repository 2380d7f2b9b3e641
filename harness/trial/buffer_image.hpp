// One piece's stretch of one buffer: builds what goes in, and inspects what comes back.
#pragma once

#include <span>
#include <string_view>

#include "cases/input/packing.hpp"
#include "cases/step.hpp"
#include "core/array.hpp"
#include "harness/trial/case_split.hpp"
#include "harness/trial/finding_collector.hpp"

namespace fftcheck {

class BufferImage {
 public:
  BufferImage(Side side, const CaseSplit& pieces, std::int64_t index, int threads);

  int buffer() const { return side_.buffer; }
  std::uint64_t start() const { return start_; }
  std::span<std::byte> bytes() { return bytes_; }

  void fill_with_poison();
  void put(std::span<const double> values);

  // The ranges that the library is told are zero: as poison, or as the zeros that they stand for.
  void poison_ranges(const Zeros& zeros);
  void clear_ranges(const Zeros& zeros);

  // Takes the values out. `unwritten` counts those that were still poison.
  Array<double> take(Unwritten& unwritten) { return take(side_, unwritten); }
  // The same for the other layout of an in-place buffer.
  Array<double> take(const Layout& side, Unwritten& unwritten);

  // After take(): notes where the library wrote outside the elements of this "input" or "output".
  void find_stray_write(bool gaps_preserved, std::string_view which, Damage& damage) const;
  bool is_all_poison() const { return !first_unpoisoned(side_.precision, side_.buffer, bytes_); }

 private:
  // Threads must not share elements, which they would in a broadcast layout.
  std::int64_t grain_for(const Layout& side) const {
    return side.is_broadcast() ? std::max<std::int64_t>(1, piece_.count(side)) : array_grain;
  }

  Side side_;
  Piece piece_;
  int threads_;
  std::uint64_t buffer_bytes_, start_;
  Array<std::byte> bytes_;
};

}  // namespace fftcheck
