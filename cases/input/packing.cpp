#include "cases/input/packing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "cases/input/encoding.hpp"
#include "cases/input/position.hpp"

namespace fftcheck {
namespace {

// Eight bytes of poison.
std::uint64_t poison_word(Precision precision, int buffer) {
  const auto tag = static_cast<std::uint64_t>(buffer);
  switch (precision) {
    case Precision::f16: return (0x7d5a + tag) * 0x0001000100010001;
    case Precision::bf16: return (0x7faa + tag) * 0x0001000100010001;
    case Precision::f32: return (0x7fa5c3d2 + tag) * 0x0000000100000001;
    default: return 0x7ff5a5c37fa5c3d2 + tag;
  }
}

// Calls visit(scalars done, address, scalars) for each stretch that is contiguous in the image.
template <class Visit>
void for_each_run(const Layout& layout, std::int64_t first, std::size_t scalars, Image image,
                  Visit visit) {
  const auto components = static_cast<std::size_t>(layout.components());
  const auto address = [&](std::int64_t element, std::size_t count) {
    const auto offset = guard_bytes + static_cast<std::uint64_t>(element) * layout.element_bytes();
    if (offset < image.start ||
        offset - image.start + count * layout.element_bytes() > image.bytes.size()) {
      throw InternalError("an element lies outside its buffer");
    }
    return image.bytes.data() + (offset - image.start);
  };
  if (layout.contiguous()) {
    visit(0, address(layout.offset + first, scalars / components), scalars);
    return;
  }
  const std::int64_t item_elements = layout.item_elements();
  const std::size_t last = layout.extents.size() - 1;
  for (std::size_t done = 0; done < scalars;) {
    const auto logical = first + static_cast<std::int64_t>(done / components);
    const Position at = Position::at(layout.extents, logical % item_elements);
    std::int64_t element = layout.offset + logical / item_elements * layout.distance;
    for (std::size_t axis = 0; axis <= last; ++axis)
      element += at.along[axis] * layout.strides[axis];
    const auto in_row = std::min(static_cast<std::size_t>(layout.extents[last] - at.along[last]),
                                 (scalars - done) / components);
    const std::size_t run = layout.strides[last] == 1 ? in_row : 1;
    for (std::size_t i = 0; i < in_row; i += run, element += layout.strides[last]) {
      visit(done, address(element, run), run * components);
      done += run * components;
    }
  }
}

}  // namespace

void poison(Precision precision, int buffer, std::span<std::byte> bytes) {
  const std::uint64_t word = poison_word(precision, buffer);
  std::size_t i = 0;
  for (; i + 8 <= bytes.size(); i += 8) std::memcpy(bytes.data() + i, &word, 8);
  if (i < bytes.size()) std::memcpy(bytes.data() + i, &word, bytes.size() - i);
}

std::optional<std::size_t> first_unpoisoned(Precision precision, int buffer,
                                            std::span<const std::byte> bytes) {
  const std::uint64_t word = poison_word(precision, buffer);
  const std::size_t size = format_of(precision).bytes;
  std::size_t i = 0;
  while (i + 8 <= bytes.size() && std::memcmp(bytes.data() + i, &word, 8) == 0) i += 8;
  for (; i < bytes.size(); i += size) {
    if (std::memcmp(bytes.data() + i, &word, size) != 0) return i;
  }
  return std::nullopt;
}

void scatter(const Layout& layout, std::int64_t first, std::span<const double> values,
             Image image) {
  for_each_run(layout, first, values.size(), image,
               [&](std::size_t done, std::byte* address, std::size_t count) {
                 encode(layout.precision, values.data() + done, count, address);
               });
}

Unwritten extract(const Layout& layout, int buffer, std::int64_t first, Image image,
                  std::span<double> values) {
  const std::uint64_t word = poison_word(layout.precision, buffer);
  const std::size_t size = format_of(layout.precision).bytes;
  Unwritten unwritten;
  std::int64_t last = -1;
  for_each_run(layout, first, values.size(), image,
               [&](std::size_t done, std::byte* address, std::size_t count) {
                 decode(layout.precision, address, count, values.data() + done);
                 for (std::size_t i = 0; i < count; ++i) {
                   if (!std::isnan(values[done + i])) continue;
                   const auto element =
                       first + static_cast<std::int64_t>(done + i) / layout.components();
                   if (element == last || std::memcmp(address + i * size, &word, size) != 0)
                     continue;
                   if (unwritten.count++ == 0) unwritten.first = element;
                   last = element;
                 }
                 poison(layout.precision, buffer, {address, count * size});
               });
  return unwritten;
}

std::uint64_t hash_values(std::span<const double> values, std::int64_t first) {
  std::uint64_t sum = 0;
  auto position = static_cast<std::uint64_t>(first);
  for (const double value : values) {
    // The SplitMix64 finaliser: each bit of value and position reaches every bit of the term.
    std::uint64_t term = std::bit_cast<std::uint64_t>(value) + ++position * 0x9e3779b97f4a7c15;
    term = (term ^ term >> 30) * 0xbf58476d1ce4e5b9;
    term = (term ^ term >> 27) * 0x94d049bb133111eb;
    sum += term ^ term >> 31;
  }
  return sum;
}

}  // namespace fftcheck
