#include "cases/input/packing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "cases/input/position.hpp"

namespace fftcheck {
namespace {

std::uint16_t encode_half(double value) {
  const unsigned sign = std::signbit(value) ? 0x8000 : 0;
  const double size = std::abs(value);
  if (!std::isfinite(size))
    return static_cast<std::uint16_t>(std::isnan(size) ? 0x7e00 : sign | 0x7c00);
  if (size < 0x1p-14)
    return static_cast<std::uint16_t>(sign | static_cast<unsigned>(size * 0x1p24));
  const auto bits = std::bit_cast<std::uint64_t>(size);
  return static_cast<std::uint16_t>(sign | ((bits >> 42) - (std::uint64_t{1023 - 15} << 10)));
}

template <class Stored, class Convert>
void encode_as(const double* values, std::size_t count, std::byte* bytes, Convert convert) {
  for (std::size_t i = 0; i < count; ++i) {
    const Stored stored = convert(values[i]);
    std::memcpy(bytes + i * sizeof stored, &stored, sizeof stored);
  }
}

template <class Stored, class Convert>
void decode_as(const std::byte* bytes, std::size_t count, double* values, Convert convert) {
  for (std::size_t i = 0; i < count; ++i) {
    Stored stored;
    std::memcpy(&stored, bytes + i * sizeof stored, sizeof stored);
    values[i] = convert(stored);
  }
}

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
  if (scalars == 0) return;
  if (layout.contiguous()) {
    visit(0, address(layout.offset + first, scalars / components), scalars);
    return;
  }
  const std::int64_t item_elements = layout.item_elements();
  const std::size_t last = layout.extents.size() - 1;
  for (std::size_t done = 0; done < scalars;) {
    const auto logical = first + static_cast<std::int64_t>(done / components);
    const Position at = Position::at(layout.extents, logical % item_elements);
    std::int64_t element = layout.item_start(logical / item_elements);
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

Layout in_packed_doubles(Case c, Role role) {
  c.in = {};
  c.precision = Precision::f64;
  return role == Role::input ? input_layout(c) : output_layout(c);
}

Image image_of(std::span<double> array) { return {std::as_writable_bytes(array), guard_bytes}; }

}  // namespace

double round_to(Precision precision, double value) {
  if (precision == Precision::f64) return value;
  if (precision == Precision::f32) return static_cast<float>(value);
  if (value == 0 || !std::isfinite(value)) return value;
  const auto format = format_of(precision);
  const int last_place = std::max(std::ilogb(value), format.min_exponent) - (format.digits - 1);
  const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -last_place)), last_place);
  const bool overflows = rounded != 0 && std::ilogb(rounded) > format.max_exponent;
  return overflows ? std::copysign(std::numeric_limits<double>::infinity(), value) : rounded;
}

void round_all(Precision precision, std::span<double> values) {
  if (precision == Precision::f32) {
    for (double& value : values) value = static_cast<float>(value);
  } else if (precision != Precision::f64) {
    for (double& value : values) value = round_to(precision, value);
  }
}

double decode_half(std::uint16_t bits) {
  const std::uint64_t size = bits & 0x7fffU;
  double value = std::bit_cast<double>((size + (std::uint64_t{1023 - 15} << 10)) << 42);
  if (size < 0x400) value = static_cast<double>(size) * 0x1p-24;
  if (size == 0x7c00) value = std::numeric_limits<double>::infinity();
  if (size > 0x7c00) value = std::numeric_limits<double>::quiet_NaN();
  return (bits & 0x8000U) != 0 ? -value : value;
}

void encode(Precision precision, const double* values, std::size_t count, std::byte* bytes) {
  switch (precision) {
    case Precision::f16: return encode_as<std::uint16_t>(values, count, bytes, encode_half);
    case Precision::bf16:
      return encode_as<std::uint16_t>(values, count, bytes, [](double value) {
        return static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(static_cast<float>(value)) >>
                                          16);
      });
    case Precision::f32:
      return encode_as<float>(values, count, bytes,
                              [](double value) { return static_cast<float>(value); });
    case Precision::f64:
      std::copy_n(reinterpret_cast<const std::byte*>(values), count * sizeof(double), bytes);
  }
}

void decode(Precision precision, const std::byte* bytes, std::size_t count, double* values) {
  switch (precision) {
    case Precision::f16: return decode_as<std::uint16_t>(bytes, count, values, decode_half);
    case Precision::bf16:
      return decode_as<std::uint16_t>(bytes, count, values, [](std::uint32_t bits) {
        return std::bit_cast<float>(bits << 16);
      });
    case Precision::f32:
      return decode_as<float>(bytes, count, values, [](float value) { return value; });
    case Precision::f64:
      std::copy_n(bytes, count * sizeof(double), reinterpret_cast<std::byte*>(values));
  }
}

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
  const bool broadcast = layout.is_broadcast();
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
                 if (!broadcast) poison(layout.precision, buffer, {address, count * size});
               });
  if (!broadcast) return unwritten;
  for_each_run(layout, first, values.size(), image,
               [&](std::size_t /*done*/, std::byte* address, std::size_t count) {
                 poison(layout.precision, buffer, {address, count * size});
               });
  return unwritten;
}

std::vector<double> items_of_array(const Case& c, Role role, std::vector<double> array) {
  if (c.array.empty()) return array;
  std::vector<double> items(array.size());
  extract(in_packed_doubles(c, role), 0, 0, image_of(array), items);
  return items;
}

std::vector<double> array_of_items(const Case& c, Role role, std::span<const double> items) {
  std::vector<double> array(items.begin(), items.end());
  if (!c.array.empty()) scatter(in_packed_doubles(c, role), 0, items, image_of(array));
  return array;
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
