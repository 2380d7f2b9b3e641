// One transform as a program asked its library for it. The recorder writes these inside the
// program, where it may not allocate, and fftcheck reads them from shared memory.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "cases/layout.hpp"

namespace fftcheck::record {

// Text that is cut at a fixed size. The rest is zeros, so that equal texts have equal bytes.
template <std::size_t Size>
struct Text {
  std::array<char, Size> letters{};

  std::string_view view() const {
    return {letters.data(), std::find(letters.begin(), letters.end() - 1, '\0')};
  }
  bool empty() const { return letters[0] == '\0'; }
  Text& operator+=(std::string_view more) {
    const std::size_t used = view().size();
    std::copy_n(more.begin(), std::min(more.size(), Size - 1 - used), letters.begin() + used);
    return *this;
  }
  Text& operator=(std::string_view text) {
    letters = {};
    return *this += text;
  }
};

// An axis with its logical length, and its stride in the elements of each side.
struct Dim {
  std::int64_t length = 1, in = 0, out = 0;

  std::int64_t stride(Role role) const { return role == Role::input ? in : out; }
};

struct Dims {
  std::int64_t count = 0;
  std::array<Dim, max_rank> all{};

  // Slowest first.
  std::span<const Dim> view() const {
    return {all.data(), std::min(static_cast<std::size_t>(count), max_rank)};
  }
  bool is_cut() const { return count > std::ssize(all); }
  void add(const Dim& dim) {
    if (count++ < std::ssize(all)) all[count - 1] = dim;
  }
};

// It has no padding, since equal calls are found by their bytes.
struct Call {
  // As a case spells them, or else in the library's own words.
  Text<64> kind;
  Text<16> precision;
  // Why its true answer is not known, such as a callback of the program's.
  Text<96> limit;
  Dims axes, batch;
  std::int64_t in_offset = 0, out_offset = 0;
  double scale = 1;
  std::int32_t library = 0, scalar_bytes = 0;
  bool backward = false, inplace = false, normalize = false, planar_in = false, planar_out = false;
  // What the library promises for it.
  bool keeps_input = true, pairs_rows = false, may_flush = false;

  bool is_complex(Role role) const {
    return kind.view() == "c2c" || kind.view() == (role == Role::input ? "c2r" : "r2c");
  }
  int planes(Role role) const { return (role == Role::input ? planar_in : planar_out) ? 2 : 1; }
  // Of an element's part in one plane.
  int element_bytes(Role role) const {
    return scalar_bytes * (is_complex(role) && planes(role) == 1 ? 2 : 1);
  }
  // How many elements of a transformed axis are stored.
  std::int64_t extent(Role role, std::size_t axis) const {
    const bool halved = axis + 1 == axes.view().size() && is_complex(role) && kind.view() != "c2c";
    return halved ? axes.all[axis].length / 2 + 1 : axes.all[axis].length;
  }
  double points() const {
    double product = 1;
    for (const Dims* dims : {&axes, &batch}) {
      for (const Dim& dim : dims->view()) product *= static_cast<double>(dim.length);
    }
    return product;
  }
};
static_assert(sizeof(Call) == 176 + 2 * sizeof(Dims) + 40);

// The bytes of one plane from a side's lowest element to its highest, counted from the pointer that
// the program gave. A negative stride makes `first` negative.
struct Reach {
  std::int64_t first = 0, bytes = 0;
};

inline Reach reach_of(const Call& call, Role role) {
  std::int64_t lowest = 0, highest = 0;
  const auto add = [&](std::int64_t extent, std::int64_t stride) {
    (stride < 0 ? lowest : highest) += (extent - 1) * stride;
  };
  for (std::size_t axis = 0; axis < call.axes.view().size(); ++axis)
    add(call.extent(role, axis), call.axes.all[axis].stride(role));
  for (const Dim& dim : call.batch.view()) add(dim.length, dim.stride(role));
  return {lowest * call.element_bytes(role), (highest - lowest + 1) * call.element_bytes(role)};
}

}  // namespace fftcheck::record
