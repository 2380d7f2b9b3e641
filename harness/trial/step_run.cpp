#include "harness/trial/step_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include "cases/input/packing.hpp"
#include "cases/step.hpp"
#include "core/array.hpp"
#include "core/metrics.hpp"
#include "core/os/system.hpp"
#include "harness/trial/case_split.hpp"
#include "reference/transform/transform.hpp"

namespace fftcheck {
namespace {

// One piece's stretch of one buffer: builds what goes in, and inspects what comes back.
class BufferImage {
 public:
  BufferImage(Side side, const CaseSplit& pieces, std::int64_t index, int threads);

  int buffer() const { return side_.buffer; }
  std::uint64_t start() const { return start_; }
  std::span<std::byte> bytes() { return bytes_; }

  void fill_with_poison();
  void put(std::span<const double> values);

  // Takes the values out. `unwritten` counts those that were still poison.
  Array<double> take(Unwritten& unwritten) { return take(side_, unwritten); }
  // The same for the other layout of an in-place buffer.
  Array<double> take(const Layout& side, Unwritten& unwritten);

  // After take(): notes where the library wrote outside the elements of this "input" or "output".
  void find_stray_write(bool gaps_preserved, std::string_view which, Damage& damage) const;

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

std::uint64_t hash_in_parallel(std::span<const double> values, std::int64_t first, int threads) {
  std::atomic<std::uint64_t> hash = 0;
  parallel_for(std::ssize(values), 4 * array_grain, threads, [&](auto begin, auto end) {
    hash += hash_values(values.subspan(begin, end - begin), first + begin);
  });
  return hash;
}

struct PieceResult {
  Damage damage;
  std::uint64_t hash = 0;
  std::vector<double> opening;
  std::optional<AccuracyTally> tally;
  ErrorSums sums;  // instead, with a closed form
};

class StepRun {
 public:
  StepRun(WorkerClient& worker, const CaseSplit& pieces, const StepData& data,
          const Promises& promises, int threads)
      : worker_(worker),
        step_(data.step()),
        pieces_(pieces),
        data_(data),
        promises_(promises),
        threads_(threads),
        input_hashes_(pieces.count()) {}

  void execute() {
    for_each_piece([&](auto index, int threads) { load(index, threads); }, [](auto /*index*/) {});
    seconds_ = worker_.execute(step_.index);
  }

  // It only reads the worker's buffers, so it may be called again.
  Observation inspect(Array<double>* output, std::optional<std::uint64_t> known) {
    Observation seen;
    seen.input_hash = std::accumulate(input_hashes_.begin(), input_hashes_.end(), std::uint64_t{0});
    seen.seconds = seconds_;
    if (output != nullptr) output->resize(out_.batch * out_.item_scalars());
    std::vector<PieceResult> wave(std::min<std::int64_t>(threads_, pieces_.count()));
    AccuracyTally tally(step_, promises_);
    ErrorSums item;
    const auto merge = [&](std::int64_t index) {
      PieceResult& piece = wave[index % threads_];
      seen.damage.merge(piece.damage);
      seen.output_hash += piece.hash;
      if (index == 0) seen.opening = std::move(piece.opening);
      if (piece.tally) tally.merge(std::move(*piece.tally));
      item.merge(piece.sums);
      if (item.elements < out_.item_elements()) return;
      tally.add_item(pieces_[index].item, closed_form_input_rms(step_),
                     closed_form_magnitude(step_), std::exchange(item, {}));
    };
    for_each_piece(
        [&](auto index, int threads) {
          wave[index % threads_] = collect(index, threads, output, known);
        },
        merge);
    if (seen.output_hash != known && out_.batch > 0) seen.accuracy = std::move(tally).finish();
    return seen;
  }

 private:
  // Calls work(index, threads) for each piece, as many at once as there are threads, and then
  // done(index) for those pieces in order.
  void for_each_piece(const std::function<void(std::int64_t, int)>& work,
                      const std::function<void(std::int64_t)>& done) const {
    for (std::int64_t first = 0; first < pieces_.count(); first += threads_) {
      os::throw_if_interrupted();
      const auto wave = static_cast<int>(std::min<std::int64_t>(threads_, pieces_.count() - first));
      parallel_for(wave, 1, wave, [&](auto i, auto /*end*/) { work(first + i, threads_ / wave); });
      for (int i = 0; i < wave; ++i) done(first + i);
    }
  }

  void transfer(BufferImage& image, bool up) {
    const std::lock_guard lock(worker_mutex_);
    // Every thread reports the first failure, and not what a dead worker did to its own request.
    if (worker_failure_) std::rethrow_exception(worker_failure_);
    try {
      if (up) {
        worker_.upload(image.buffer(), image.start(), image.bytes(), threads_);
      } else {
        worker_.download(image.buffer(), image.start(), image.bytes(), threads_);
      }
    } catch (...) {
      worker_failure_ = std::current_exception();
      throw;
    }
  }

  void load(std::int64_t index, int threads) {
    const SharedReference reference = data_.input(index, threads);
    input_hashes_[index] =
        hash_in_parallel(reference->input, pieces_[index].first(in_) * in_.components(), threads);
    BufferImage input(in_, pieces_, index, threads);
    input.fill_with_poison();
    input.put(reference->input);
    transfer(input, true);
    if (step_.inplace) return;
    BufferImage output(out_, pieces_, index, threads);
    output.fill_with_poison();
    transfer(output, true);
  }

  void inspect_input(std::int64_t index, int threads, Damage& damage) {
    BufferImage image(in_, pieces_, index, threads);
    transfer(image, false);
    Unwritten ignored;
    const Array<double> values = image.take(ignored);
    damage.input_modified = promises_.input_preserved &&
                            hash_in_parallel(values, pieces_[index].first(in_) * in_.components(),
                                             threads) != input_hashes_[index];
    // A library that may destroy its input may use all of that buffer.
    image.find_stray_write(promises_.gaps_preserved && promises_.input_preserved, "input", damage);
  }

  PieceResult collect(std::int64_t index, int threads, Array<double>* output,
                      std::optional<std::uint64_t> known) {
    PieceResult result;
    if (!step_.inplace) inspect_input(index, threads, result.damage);
    const Piece piece = pieces_[index];
    const std::int64_t first_scalar = piece.first(out_) * out_.components();
    Array<double> actual;
    {
      BufferImage image(out_, pieces_, index, threads);
      transfer(image, false);
      actual = image.take(result.damage.unwritten);
      // What the input covered and the output does not, such as a row's padding, is scratch.
      if (Unwritten ignored; step_.inplace && is_halved(step_.kind)) image.take(in_, ignored);
      image.find_stray_write(promises_.gaps_preserved, "output", result.damage);
    }
    result.hash = hash_in_parallel(actual, first_scalar, threads);
    result.opening.assign(actual.data(),
                          actual.data() + std::min(actual.size(), Observation::opening_scalars));
    if (output != nullptr) std::copy(actual.begin(), actual.end(), output->begin() + first_scalar);
    if (pieces_.count() == 1 && result.hash == known) return result;

    const SharedReference reference = data_.answer(index, threads);
    if (pieces_.closed_form()) {
      result.sums =
          compare({step_.precision, 2, actual, reference->expected.high, reference->expected.low,
                   closed_form_magnitude(step_).rms, piece.element},
                  threads);
    } else {
      const auto scale_elsewhere = [&](std::int64_t item) {
        const std::int64_t other = item < piece.item ? index - 1 : index + 1;
        const SharedReference beside = data_.answer(other, threads);
        return scale_of_item(in_, out_, beside->input, beside->expected.high,
                             item - pieces_[other].item, threads);
      };
      result.tally.emplace(step_, promises_)
          .add_items(piece.item, reference->input, reference->expected, actual, threads,
                     scale_elsewhere);
    }
    return result;
  }

  WorkerClient& worker_;
  const Step& step_;
  const CaseSplit& pieces_;
  const StepData& data_;
  Promises promises_;
  int threads_;
  const Side &in_ = step_.source, &out_ = step_.target;
  std::vector<std::uint64_t> input_hashes_;
  double seconds_ = 0;
  std::mutex worker_mutex_;
  std::exception_ptr worker_failure_;
};

}  // namespace

Observation observe_step(WorkerClient& worker, const CaseSplit& pieces, StepData& data,
                         const Promises& promises, int threads, Array<double>* output,
                         std::optional<std::uint64_t> known) {
  StepRun run(worker, pieces, data, promises, threads);
  run.execute();
  if (!worker.wrong_shape().empty()) return {.wrong_shape = worker.wrong_shape()};
  Observation seen = run.inspect(output, known);
  const bool suspect = seen.damage.any() || (seen.accuracy && (known || seen.accuracy->evidence));
  return suspect && data.sharpen(threads) ? run.inspect(output, known) : std::move(seen);
}

}  // namespace fftcheck
