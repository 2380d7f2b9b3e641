// Inputs with their true answers, shared among the back ends, layouts and options of a problem.
#pragma once

#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <span>

#include "harness/pieces.hpp"
#include "reference/transform.hpp"

namespace fftcheck {

struct Problem {
  Array<double> input;
  Exact expected;
};
using SharedProblem = std::shared_ptr<const Problem>;

// Holds the most recent problems. Threads that ask for the same one wait for a single computation.
class ProblemCache {
 public:
  explicit ProblemCache(std::uint64_t max_bytes) : max_bytes_(max_bytes) {}

  bool can_hold(const Case& c) const;
  SharedProblem get(const Case& c, const std::function<SharedProblem()>& make);

 private:
  struct Entry {
    std::string key;
    std::uint64_t bytes;
    std::shared_future<SharedProblem> problem;
  };

  std::uint64_t max_bytes_, bytes_ = 0;
  std::mutex mutex_;
  std::deque<Entry> entries_;
};

// The data of one step of a case, piece by piece.
class StepData {
 public:
  // Generates the input of `c` for its first step.
  StepData(const Case& c, const Pieces& pieces, ProblemCache& cache);
  // Takes the input from `given`, which holds the whole batch and must outlive this.
  StepData(Case step, const Pieces& pieces, std::span<const double> given);

  const Case& step() const { return step_; }

  // A case of one piece is computed once, here. Call it before the two below.
  void prepare(int threads);

  // These may run on several threads at once. With a closed form, answer() has no input.
  SharedProblem input(std::int64_t index, int threads) const;
  SharedProblem answer(std::int64_t index, int threads) const;

 private:
  Array<double> make(const Piece& piece, int threads) const;

  Case case_, step_;
  const Pieces& pieces_;
  ProblemCache* cache_ = nullptr;
  std::span<const double> given_;
  SharedProblem whole_;
};

}  // namespace fftcheck
