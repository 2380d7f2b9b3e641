#include "harness/buffer_images.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "core/parallel.hpp"

namespace fftcheck {

BufferImage::BufferImage(const Case& c, int buffer, Layout side, const Pieces& pieces,
                         std::int64_t index, int threads)
    : buffer_(buffer),
      side_(std::move(side)),
      piece_(pieces[index]),
      threads_(threads),
      buffer_bytes_(data_bytes(c, buffer) + 2 * guard_bytes),
      start_(pieces.start(index, side_, buffer_bytes_)),
      bytes_(pieces.start(index + 1, side_, buffer_bytes_) - start_) {}

void BufferImage::fill_with_poison() {
  parallel_for(std::ssize(bytes_), 16 * array_grain, threads_, [&](auto begin, auto end) {
    poison(side_.precision, buffer_, bytes().subspan(begin, end - begin));
  });
}

void BufferImage::put(std::span<const double> values) {
  const int components = side_.components();
  parallel_for(piece_.count(side_), array_grain, threads_, [&](auto begin, auto end) {
    scatter(side_, piece_.first(side_) + begin,
            values.subspan(begin * components, (end - begin) * components), {bytes_, start_});
  });
}

Array<double> BufferImage::take(const Layout& side, Unwritten& unwritten) {
  const int components = side.components();
  Array<double> values(piece_.count(side) * components);
  std::mutex mutex;
  parallel_for(piece_.count(side), array_grain, threads_, [&](auto begin, auto end) {
    const Unwritten found =
        extract(side, buffer_, piece_.first(side) + begin, {bytes_, start_},
                std::span(values).subspan(begin * components, (end - begin) * components));
    const std::lock_guard lock(mutex);
    unwritten.merge(found);
  });
  return values;
}

std::optional<std::string> BufferImage::stray_write(bool gaps_preserved) const {
  const std::uint64_t data_end = buffer_bytes_ - guard_bytes;
  const auto first_between = [&](std::uint64_t from,
                                 std::uint64_t to) -> std::optional<std::uint64_t> {
    from = std::max(from, start_);
    to = std::min<std::uint64_t>(to, start_ + bytes_.size());
    if (from >= to) return std::nullopt;
    const auto part = std::span(bytes_).subspan(from - start_, to - from);
    std::uint64_t first = to;
    std::mutex mutex;
    parallel_for(std::ssize(part), 16 * array_grain, threads_, [&](auto begin, auto end) {
      const auto found =
          first_unpoisoned(side_.precision, buffer_, part.subspan(begin, end - begin));
      const std::lock_guard lock(mutex);
      if (found) first = std::min<std::uint64_t>(first, from + begin + *found);
    });
    return first < to ? std::optional(first) : std::nullopt;
  };
  if (const auto at = first_between(0, guard_bytes))
    return fmt::format("{} bytes before the start", guard_bytes - *at);
  if (const auto at = first_between(data_end, buffer_bytes_))
    return fmt::format("{} bytes past the end", *at - data_end);
  const auto at = gaps_preserved ? first_between(guard_bytes, data_end) : std::nullopt;
  if (!at) return std::nullopt;
  return fmt::format("in a gap of the layout, at element {}",
                     (*at - guard_bytes) / side_.element_bytes());
}

std::uint64_t hash_in_parallel(std::span<const double> values, std::int64_t first, int threads) {
  std::atomic<std::uint64_t> hash = 0;
  parallel_for(std::ssize(values), 4 * array_grain, threads, [&](auto begin, auto end) {
    hash += hash_values(values.subspan(begin, end - begin), first + begin);
  });
  return hash;
}

}  // namespace fftcheck
