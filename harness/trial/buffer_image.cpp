#include "harness/trial/buffer_image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "cases/zeros.hpp"

namespace fftcheck {

BufferImage::BufferImage(Side side, const CaseSplit& pieces, std::int64_t index, int threads)
    : side_(std::move(side)),
      piece_(pieces[index]),
      threads_(threads),
      buffer_bytes_(side_.buffer_bytes + 2 * guard_bytes),
      start_(pieces.start(index, side_, buffer_bytes_)),
      bytes_(pieces.start(index + 1, side_, buffer_bytes_) - start_) {}

void BufferImage::fill_with_poison() {
  parallel_for(std::ssize(bytes_), 16 * array_grain, threads_, [&](auto begin, auto end) {
    poison(side_.precision, side_.buffer, bytes().subspan(begin, end - begin));
  });
}

void BufferImage::put(std::span<const double> values) {
  const int components = side_.components();
  parallel_for(piece_.count(side_), grain_for(side_), threads_, [&](auto begin, auto end) {
    scatter(side_, piece_.first(side_) + begin,
            values.subspan(begin * components, (end - begin) * components), {bytes_, start_});
  });
}

void BufferImage::poison_ranges(const Zeros& zeros) {
  Array<double> taken;
  for_each_zero_run(zeros, side_, piece_.items, [&](auto first, auto count) {
    taken.resize(count * side_.components());
    extract(side_, side_.buffer, piece_.first(side_) + first, {bytes_, start_}, taken);
  });
}

void BufferImage::clear_ranges(const Zeros& zeros) {
  std::vector<double> nothing;
  for_each_zero_run(zeros, side_, piece_.items, [&](auto first, auto count) {
    nothing.resize(count * side_.components());
    scatter(side_, piece_.first(side_) + first, nothing, {bytes_, start_});
  });
}

Array<double> BufferImage::take(const Layout& side, Unwritten& unwritten) {
  const int components = side.components();
  Array<double> values(piece_.count(side) * components);
  std::mutex mutex;
  parallel_for(piece_.count(side), grain_for(side), threads_, [&](auto begin, auto end) {
    const Unwritten found =
        extract(side, side_.buffer, piece_.first(side) + begin, {bytes_, start_},
                std::span(values).subspan(begin * components, (end - begin) * components));
    const std::lock_guard lock(mutex);
    unwritten.merge(found);
  });
  return values;
}

void BufferImage::find_stray_write(bool gaps_preserved, std::string_view which,
                                   Damage& damage) const {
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
          first_unpoisoned(side_.precision, side_.buffer, part.subspan(begin, end - begin));
      const std::lock_guard lock(mutex);
      if (found) first = std::min<std::uint64_t>(first, from + begin + *found);
    });
    return first < to ? std::optional(first) : std::nullopt;
  };
  const auto before = first_between(0, guard_bytes), after = first_between(data_end, buffer_bytes_);
  damage.guard_written |= before || after;
  std::string where;
  if (before) {
    where = fmt::format("{} bytes before the start", guard_bytes - *before);
  } else if (after) {
    where = fmt::format("{} bytes past the end", *after - data_end);
  } else if (const auto at = gaps_preserved ? first_between(guard_bytes, data_end) : std::nullopt) {
    where = fmt::format("in a gap of the layout, at element {}",
                        (*at - guard_bytes) / side_.element_bytes());
  }
  if (!where.empty()) damage.stray_write = fmt::format("{} of the {} buffer", where, which);
}

}  // namespace fftcheck
