#include "harness/trial/step_run.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include "cases/input/packing.hpp"
#include "cases/step.hpp"
#include "cases/zeros.hpp"
#include "core/array.hpp"
#include "core/metrics.hpp"
#include "core/os/system.hpp"
#include "harness/trial/buffer_image.hpp"
#include "harness/trial/case_split.hpp"
#include "reference/transform/transform.hpp"

namespace fftcheck {
namespace {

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
  double judged_share = 1;
  ErrorSums sums;  // instead, with a closed form
};

class StepRun {
 public:
  StepRun(WorkerClient& worker, const CaseSplit& pieces, StepData& data, const Promises& promises,
          int threads)
      : worker_(worker),
        step_(data.step()),
        pieces_(pieces),
        data_(data),
        promises_(promises),
        threads_(threads),
        input_hashes_(pieces.count()) {}

  void load() {
    if (is_convolution(step_.kind)) filter_ = make_filter(step_, threads_);
    for_each_piece([&](auto index, int threads) { load(index, threads); }, [](auto /*index*/) {});
  }

  void execute() {
    seconds_ = worker_.execute(step_.index) / static_cast<double>(runs_at_once(step_));
  }

  Observation observe(Array<double>* output, std::optional<std::uint64_t> known) {
    if (!worker_.wrong_shape().empty()) return {.wrong_shape = worker_.wrong_shape()};
    Observation seen = inspect(output, known);
    const bool suspect = seen.damage.any() || (seen.accuracy && (known || seen.accuracy->evidence));
    return suspect && data_.sharpen(threads_) ? inspect(output, known) : std::move(seen);
  }

 private:
  // It only reads the worker's buffers, so it may be called again.
  Observation inspect(Array<double>* output, std::optional<std::uint64_t> known) {
    Observation seen{.judged_share = 0};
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
      seen.judged_share = std::max(seen.judged_share, piece.judged_share);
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
    input.poison_ranges(step_.source_zeros());
    transfer(input, true);
    if (!filter_.empty()) load_filter(index, threads);
    if (step_.inplace) return;
    BufferImage output(out_, pieces_, index, threads);
    output.fill_with_poison();
    transfer(output, true);
  }

  // Each item gets a copy, so it does not matter whether a library reads one filter or one for
  // each.
  void load_filter(std::int64_t index, int threads) {
    Array<double> copies;
    for (std::int64_t item = 0; item < pieces_[index].items; ++item)
      copies.insert(copies.end(), filter_.begin(), filter_.end());
    BufferImage image(step_.filter_side(), pieces_, index, threads);
    image.fill_with_poison();
    image.put(copies);
    transfer(image, true);
  }

  // The library may turn the filter into its spectrum, so only the guards must stay.
  void inspect_filter(std::int64_t index, int threads, Damage& damage) {
    BufferImage image(step_.filter_side(), pieces_, index, threads);
    transfer(image, false);
    image.find_stray_write(false, "filter's", damage);
  }

  void inspect_input(std::int64_t index, int threads, Damage& damage) {
    BufferImage image(in_, pieces_, index, threads);
    transfer(image, false);
    image.clear_ranges(step_.source_zeros());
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
    if (!filter_.empty()) inspect_filter(index, threads, result.damage);
    const Piece piece = pieces_[index];
    const std::int64_t first_scalar = piece.first(out_) * out_.components();
    Array<double> actual;
    {
      BufferImage image(out_, pieces_, index, threads);
      transfer(image, false);
      image.clear_ranges(step_.target_zeros());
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
    result.judged_share = excuse(step_.target_zeros(), out_, reference->expected.high, actual);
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
  StepData& data_;
  Promises promises_;
  int threads_;
  const Side &in_ = step_.source, &out_ = step_.target;
  std::vector<std::uint64_t> input_hashes_;
  Array<double> filter_;
  double seconds_ = 0;
  std::mutex worker_mutex_;
  std::exception_ptr worker_failure_;
};

// Calls visit(image) for each stretch of the buffers, until it returns false.
bool for_each_image(const Step& step, const CaseSplit& pieces, int threads,
                    const std::function<bool(BufferImage&)>& visit) {
  for (std::int64_t index = 0; index < pieces.count(); ++index) {
    for (int buffer = 0; buffer < buffer_count(step); ++buffer) {
      BufferImage image(buffer == 0 ? step.source : step.target, pieces, index, threads);
      if (!visit(image)) return false;
    }
  }
  return true;
}

}  // namespace

Observation observe_step(WorkerClient& worker, const CaseSplit& pieces, StepData& data,
                         const Promises& promises, int threads, Array<double>* output,
                         std::optional<std::uint64_t> known) {
  StepRun run(worker, pieces, data, promises, threads);
  run.load();
  run.execute();
  return run.observe(output, known);
}

void observe_queued(WorkerClient& worker, const CaseSplit& pieces, StepData& data,
                    const Promises& promises, int threads,
                    const std::function<void(int, const Observe&)>& judge) {
  StepRun run(worker, pieces, data, promises, threads);
  const Step& step = data.step();
  const auto use = [&](int set) {
    if (step.rebind) worker.rebind(set);
  };
  const auto clear = [&](int set) {
    if (!step.rebind) return;
    use(set);
    for_each_image(step, pieces, threads, [&](BufferImage& image) {
      std::ranges::fill(image.bytes(), std::byte{0});
      worker.upload(image.buffer(), image.start(), image.bytes(), threads);
      return true;
    });
  };
  for (int set = 1; set < set_count(step); ++set) clear(set);
  for (int set = 0; set < set_count(step); ++set) {
    if (set > 0) clear(set - 1);
    use(set);
    run.load();
    run.execute();
    use(set);
    judge(set, [&](auto* output, auto known) { return run.observe(output, known); });
  }
}

void poison_buffers(WorkerClient& worker, const CaseSplit& pieces, const Step& first, int threads) {
  for_each_image(first, pieces, threads, [&](BufferImage& image) {
    image.fill_with_poison();
    worker.upload(image.buffer(), image.start(), image.bytes(), threads);
    return true;
  });
}

bool are_still_poison(WorkerClient& worker, const CaseSplit& pieces, const Step& first,
                      int threads) {
  return for_each_image(first, pieces, threads, [&](BufferImage& image) {
    worker.download(image.buffer(), image.start(), image.bytes(), threads);
    return image.is_all_poison();
  });
}

}  // namespace fftcheck
