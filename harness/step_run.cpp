#include "harness/step_run.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/os/system.hpp"
#include "core/parallel.hpp"
#include "harness/buffer_images.hpp"
#include "reference/closed_form.hpp"

namespace fftcheck {

struct StepRun::PieceResult {
  Damage damage;
  std::uint64_t hash = 0;
  std::vector<double> opening;
  std::optional<AccuracyTally> tally;
  ErrorSums sums;  // instead, with a closed form
};

StepRun::StepRun(Worker& worker, const Case& c, int step, const Pieces& pieces,
                 const StepData& data, const Promises& promises, int threads)
    : worker_(worker),
      case_(c),
      step_(step),
      pieces_(pieces),
      data_(data),
      promises_(promises),
      threads_(threads),
      from_(step == 0 ? 0 : buffer_count(c) - 1),
      to_(buffer_count(c) - 1 - from_),
      in_(input_layout(data.step())),
      out_(output_layout(data.step())),
      input_hashes_(pieces.count()) {}

void StepRun::for_each_piece(const std::function<void(std::int64_t, int)>& work,
                             const std::function<void(std::int64_t)>& done) const {
  for (std::int64_t first = 0; first < pieces_.count(); first += threads_) {
    os::throw_if_interrupted();
    const auto wave = static_cast<int>(std::min<std::int64_t>(threads_, pieces_.count() - first));
    parallel_for(wave, 1, wave, [&](auto i, auto /*end*/) { work(first + i, threads_ / wave); });
    for (int i = 0; i < wave; ++i) done(first + i);
  }
}

void StepRun::transfer(BufferImage& image, bool up) {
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

void StepRun::load(std::int64_t index, int threads) {
  const SharedProblem problem = data_.input(index, threads);
  input_hashes_[index] =
      hash_in_parallel(problem->input, pieces_[index].first(in_) * in_.components(), threads);
  BufferImage input(case_, from_, in_, pieces_, index, threads);
  input.fill_with_poison();
  input.put(problem->input);
  transfer(input, true);
  if (case_.inplace) return;
  BufferImage output(case_, to_, out_, pieces_, index, threads);
  output.fill_with_poison();
  transfer(output, true);
}

void StepRun::inspect_input(std::int64_t index, int threads, Damage& damage) {
  BufferImage image(case_, from_, in_, pieces_, index, threads);
  transfer(image, false);
  Unwritten ignored;
  const Array<double> values = image.take(ignored);
  damage.input_modified = promises_.input_preserved &&
                          hash_in_parallel(values, pieces_[index].first(in_) * in_.components(),
                                           threads) != input_hashes_[index];
  // A library that may destroy its input may use all of that buffer.
  if (const auto where = image.stray_write(promises_.gaps_preserved && promises_.input_preserved))
    damage.stray_write = *where + " of the input buffer";
}

StepRun::PieceResult StepRun::collect(std::int64_t index, int threads, Array<double>* output,
                                      std::optional<std::uint64_t> known) {
  PieceResult result;
  if (!case_.inplace) inspect_input(index, threads, result.damage);
  const Piece piece = pieces_[index];
  const std::int64_t first_scalar = piece.first(out_) * out_.components();
  Array<double> actual;
  {
    BufferImage image(case_, to_, out_, pieces_, index, threads);
    transfer(image, false);
    actual = image.take(result.damage.unwritten);
    // What the input covered and the output does not, such as a row's padding, is scratch.
    if (Unwritten ignored; case_.inplace && is_halved(case_.kind)) image.take(in_, ignored);
    if (const auto where = image.stray_write(promises_.gaps_preserved))
      result.damage.stray_write = *where + " of the output buffer";
  }
  result.hash = hash_in_parallel(actual, first_scalar, threads);
  result.opening.assign(actual.data(),
                        actual.data() + std::min(actual.size(), Observation::opening_scalars));
  if (output != nullptr) std::copy(actual.begin(), actual.end(), output->begin() + first_scalar);
  if (pieces_.count() == 1 && result.hash == known) return result;

  const SharedProblem problem = data_.answer(index, threads);
  if (pieces_.closed_form()) {
    result.sums =
        compare({case_.precision, 2, actual, problem->expected.high, problem->expected.low,
                 closed_form_magnitude(data_.step()).rms, piece.element},
                threads);
  } else {
    const auto scale_elsewhere = [&](std::int64_t item) {
      const std::int64_t other = item < piece.item ? index - 1 : index + 1;
      const SharedProblem beside = data_.answer(other, threads);
      return scale_of_item(in_, out_, beside->input, beside->expected.high,
                           item - pieces_[other].item, threads);
    };
    result.tally.emplace(data_.step(), promises_)
        .add_items(piece.item, problem->input, problem->expected, actual, threads, scale_elsewhere);
  }
  return result;
}

Observation StepRun::run(Array<double>* output, std::optional<std::uint64_t> known) {
  Observation seen;
  for_each_piece([&](auto index, int threads) { load(index, threads); }, [](auto /*index*/) {});
  seen.input_hash = std::accumulate(input_hashes_.begin(), input_hashes_.end(), std::uint64_t{0});
  seen.seconds = worker_.execute(step_);

  if (output != nullptr) output->resize(out_.batch * out_.item_scalars());
  std::vector<PieceResult> wave(std::min<std::int64_t>(threads_, pieces_.count()));
  AccuracyTally tally(data_.step(), promises_);
  ErrorSums item;
  const auto merge = [&](std::int64_t index) {
    PieceResult& piece = wave[index % threads_];
    seen.damage.merge(piece.damage);
    seen.output_hash += piece.hash;
    if (index == 0) seen.opening = std::move(piece.opening);
    if (piece.tally) tally.merge(std::move(*piece.tally));
    item.merge(piece.sums);
    if (item.elements < out_.item_elements()) return;
    tally.add_item(pieces_[index].item, closed_form_input_rms(data_.step()),
                   closed_form_magnitude(data_.step()), std::exchange(item, {}));
  };
  for_each_piece(
      [&](auto index, int threads) {
        wave[index % threads_] = collect(index, threads, output, known);
      },
      merge);
  if (seen.output_hash != known) seen.accuracy = std::move(tally).finish();
  return seen;
}

}  // namespace fftcheck
