// Runs one step of a planned case: fills the buffers, executes, reads back and checks everything.
#pragma once

#include <mutex>

#include "harness/problems.hpp"
#include "harness/verdict.hpp"
#include "harness/worker.hpp"

namespace fftcheck {

class BufferImage;

class StepRun {
 public:
  StepRun(Worker& worker, const Case& c, int step, const Pieces& pieces, const StepData& data,
          const Promises& promises, int threads);

  // With `output`, the whole batch's values are kept there. An output with the hash `known` has
  // been judged before, and gets no accuracy.
  Observation run(Array<double>* output, std::optional<std::uint64_t> known);

 private:
  struct PieceResult;

  // Calls work(index, threads) for each piece, as many at once as there are threads, and then
  // done(index) for those pieces in order.
  void for_each_piece(const std::function<void(std::int64_t, int)>& work,
                      const std::function<void(std::int64_t)>& done) const;
  void transfer(BufferImage& image, bool up);
  void load(std::int64_t index, int threads);
  void inspect_input(std::int64_t index, int threads, Damage& damage);
  PieceResult collect(std::int64_t index, int threads, Array<double>* output,
                      std::optional<std::uint64_t> known);

  Worker& worker_;
  const Case& case_;
  int step_;
  const Pieces& pieces_;
  const StepData& data_;
  Promises promises_;
  int threads_;
  int from_, to_;  // buffers
  Layout in_, out_;
  std::vector<std::uint64_t> input_hashes_;
  std::mutex worker_mutex_;
  std::exception_ptr worker_failure_;
};

}  // namespace fftcheck
