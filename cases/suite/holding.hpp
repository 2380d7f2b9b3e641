// The array of a call, described apart from the transform's lengths, so that either can change and
// the other stays: an axis that was padded by two is still padded by two at another length.
#pragma once

#include <optional>
#include <vector>

#include "cases/call.hpp"

namespace fftcheck {

struct Holding {
  struct Axis {
    std::optional<std::size_t> place;  // in the case's shape; none for an axis of the batch
    // Of a batch axis. For a transformed one, how much longer it is than the transform reads.
    std::int64_t length = 0;
    bool from_end = false;     // the call names it by a negative number
    std::int64_t step = 1;     // as in a slice; 0 broadcasts
    std::int64_t padding = 0;  // added to its stride
    std::int64_t depth = 0;    // in memory, the deepest axis is the fastest, and then the last

    bool operator==(const Axis&) const = default;
  };

  // These keep the places in step with a shape that gains or loses an axis.
  void insert_transformed(std::size_t place);
  void erase_transformed(std::size_t place);

  std::vector<Axis> axes;
  bool names_axes = false;  // even if they are the last ones
  std::int64_t offset = 0;

  bool operator==(const Holding&) const = default;
};

// The holding that gives a case its array, or else the nearest that there is.
Holding holding_of(const Case& c);

// Sets the array, the axes and the input's layout. Finish with canonical().
void hold(Case& c, const Holding& holding);

}  // namespace fftcheck
