// Between logical arrays and the image of a buffer, with its guards and gaps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "cases/layout.hpp"

namespace fftcheck {

// A stretch of one buffer. `start` counts from the beginning of the buffer's first guard.
struct Image {
  std::span<std::byte> bytes;
  std::uint64_t start = 0;
};

// Fills with a signalling NaN. Any use of it spoils the output, and arithmetic quiets it, which
// tells a computed NaN from a place that was never written. Each buffer has its own payload, so a
// copy from one's gap to the other's shows too.
void poison(Precision precision, int buffer, std::span<std::byte> bytes);

// The offset of the first scalar that is not that poison.
std::optional<std::size_t> first_unpoisoned(Precision precision, int buffer,
                                            std::span<const std::byte> bytes);

// In these, `first` counts logical elements from the start of the batch.
void scatter(const Layout& layout, std::int64_t first, std::span<const double> values, Image image);

struct Unwritten {
  std::int64_t count = 0;  // of elements, of which a complex one may be half written
  std::int64_t first = 0;  // the logical element that comes first

  void merge(const Unwritten& other) {
    if (other.count > 0 && (count == 0 || other.first < first)) first = other.first;
    count += other.count;
  }
};

// Moves the elements out, and leaves poison in their place: what is then not poison in the image
// was written where it should not have been.
Unwritten extract(const Layout& layout, int buffer, std::int64_t first, Image image,
                  std::span<double> values);

// Names values by their bits and positions, whatever their layout. The hashes of the parts of an
// array add up to that of the whole. `first` counts scalars.
std::uint64_t hash_values(std::span<const double> values, std::int64_t first = 0);

}  // namespace fftcheck
