// Cuts a case into pieces that are made, sent and judged one at a time, so that host memory stays
// bounded however large the batch, and says how much memory the case needs.
#pragma once

#include <cstdint>
#include <optional>

#include "cases/layout.hpp"
#include "core/identity.hpp"

namespace fftcheck {

// Whole batch items, or with a closed form, some elements of one.
struct Piece {
  std::int64_t item = 0, items = 1;
  std::int64_t element = 0, elements = 0;  // with a closed form only

  // The same in logical elements of one side, counted from the start of the batch.
  std::int64_t first(const Layout& side) const { return item * side.item_elements() + element; }
  std::int64_t count(const Layout& side) const {
    return elements > 0 ? elements : items * side.item_elements();
  }
};

class CaseSplit {
 public:
  // `host_bytes` is the most that the case may use.
  CaseSplit(const Case& c, std::uint64_t host_bytes);

  std::int64_t count() const { return count_; }
  Piece operator[](std::int64_t index) const;
  bool closed_form() const { return elements_each_ > 0; }

  // Where a piece starts in a side's buffer. The pieces tile the whole buffer, guards included.
  std::uint64_t start(std::int64_t index, const Layout& side, std::uint64_t buffer_bytes) const;

  // What the harness needs with this many pieces in hand at once.
  double host_bytes(int at_once) const { return fixed_bytes_ + at_once * piece_bytes_; }

 private:
  std::int64_t batch_, points_;
  std::int64_t items_each_ = 1, elements_each_ = 0, count_ = 1;
  double piece_bytes_ = 0, fixed_bytes_ = 0;
};

// In floating point, since a case that is far too large must not overflow here.
struct Footprint {
  double host = 0;     // the harness's, and the worker's too on a CPU
  double buffers = 0;  // on the device, for certain
  double device = 0;   // with the most scratch that a library may add
  int threads = 1;     // the most that fit in `host`
};
Footprint footprint(const Case& c, const CaseSplit& pieces, const DeviceInfo& device,
                    std::uint64_t host_bytes, int threads);

// Why the case cannot fit, if it cannot.
std::optional<std::string> too_large(const Case& c, const Footprint& need, const DeviceInfo& device,
                                     std::uint64_t host_bytes);

}  // namespace fftcheck
