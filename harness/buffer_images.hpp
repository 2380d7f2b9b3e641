// Builds what goes into a plan's buffers, and inspects what comes back.
#pragma once

#include <optional>
#include <string>

#include "cases/input/packing.hpp"
#include "core/array.hpp"
#include "core/metrics.hpp"
#include "harness/pieces.hpp"

namespace fftcheck {

// One piece's stretch of one buffer.
class BufferImage {
 public:
  // `side` is the layout of the data that lies in `buffer` at this step.
  BufferImage(const Case& c, int buffer, Layout side, const Pieces& pieces, std::int64_t index,
              int threads);

  int buffer() const { return buffer_; }
  std::uint64_t start() const { return start_; }
  std::span<std::byte> bytes() { return bytes_; }

  void fill_with_poison();
  void put(std::span<const double> values);

  // Takes the values out. `unwritten` counts those that were still poison.
  Array<double> take(Unwritten& unwritten) { return take(side_, unwritten); }
  // The same for the other layout of an in-place buffer.
  Array<double> take(const Layout& side, Unwritten& unwritten);

  // After take(): where the library wrote outside the elements, in words.
  std::optional<std::string> stray_write(bool gaps_preserved) const;

 private:
  int buffer_;
  Layout side_;
  Piece piece_;
  int threads_;
  std::uint64_t buffer_bytes_, start_;
  Array<std::byte> bytes_;
};

std::uint64_t hash_in_parallel(std::span<const double> values, std::int64_t first, int threads);

}  // namespace fftcheck
