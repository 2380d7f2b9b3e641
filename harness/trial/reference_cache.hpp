// Inputs with their true answers, shared among the back ends, layouts and options that ask for the
// same.
#pragma once

#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <span>

#include "harness/trial/case_split.hpp"
#include "harness/trial/reference_helpers.hpp"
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
  SharedReference get(const Case& c, const Engine& engine,
                      const std::function<SharedReference()>& make);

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

// Where the answers of a run come from.
struct References {
  std::shared_ptr<ReferenceCache> cache;
  std::shared_ptr<ReferenceHelpers> helpers;  // may be null
  bool screen = false;                        // try the screening engine first, where it will do
};

// The data of one step of a case, piece by piece.
class StepData {
 public:
  // `given` holds the input of the whole batch, and must outlive this. If it is empty, the input is
  // generated.
  StepData(const Case& c, int step, const CaseSplit& pieces, const References& references,
           std::span<const double> given = {});

  const Step& step() const { return step_; }
  std::string_view reference_name() const;

  // A case of one piece is computed once, here. Call it before input() and answer().
  void prepare(int threads);

  // Goes from the screening engine to the reference. False if it had that already.
  bool sharpen(int threads);

  // These may run on several threads at once. With a closed form, answer() has no input.
  SharedReference input(std::int64_t index, int threads) const;
  SharedReference answer(std::int64_t index, int threads) const;

 private:
  Array<double> make(const Piece& piece, int threads) const;

  Case case_;
  Step step_;
  const CaseSplit& pieces_;
  const References& references_;
  const Engine* engine_ = &reference_engine();
  std::span<const double> given_;
  SharedReference whole_;
};

}  // namespace fftcheck
