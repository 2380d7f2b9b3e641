// Inputs with their true answers, shared among the back ends, layouts and options that ask for the
// same.
#pragma once

#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <span>

#include "harness/trial/case_split.hpp"
#include "reference/transform/transform.hpp"

namespace fftcheck {

struct ReferenceData {
  Array<double> input;
  Exact expected;
};
using SharedReference = std::shared_ptr<const ReferenceData>;

// Holds the most recently used data. Threads that ask for the same one wait for a single
// computation.
class ReferenceCache {
 public:
  explicit ReferenceCache(std::uint64_t max_bytes) : max_bytes_(max_bytes) {}

  bool can_hold(const Case& c) const;
  SharedReference get(const Case& c, const std::function<SharedReference()>& make);

 private:
  struct Entry {
    std::string key;
    std::uint64_t bytes;
    std::shared_future<SharedReference> reference;
  };

  std::uint64_t max_bytes_, bytes_ = 0;
  std::mutex mutex_;
  std::deque<Entry> entries_;
};

// The data of one step of a case, piece by piece.
class StepData {
 public:
  // Generates the input of `c` for its first step.
  StepData(const Case& c, const CaseSplit& pieces, ReferenceCache& cache);
  // Takes the input from `given`, which holds the whole batch and must outlive this.
  StepData(Step step, const CaseSplit& pieces, std::span<const double> given);

  const Step& step() const { return step_; }

  // A case of one piece is computed once, here. Call it before the two below.
  void prepare(int threads);

  // These may run on several threads at once. With a closed form, answer() has no input.
  SharedReference input(std::int64_t index, int threads) const;
  SharedReference answer(std::int64_t index, int threads) const;

 private:
  Array<double> make(const Piece& piece, int threads) const;

  Case case_;
  Step step_;
  const CaseSplit& pieces_;
  ReferenceCache* cache_ = nullptr;
  std::span<const double> given_;
  SharedReference whole_;
};

}  // namespace fftcheck
