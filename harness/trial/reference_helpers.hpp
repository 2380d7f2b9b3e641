// Computes references in other processes, so that their planning need not take turns.
//
// The reference plans under one lock for the whole process. For a long axis, and above all a prime
// one, planning is up to half of the work, so on many cores a run would mostly wait for that lock.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "core/os/process.hpp"
#include "reference/transform/transform.hpp"

namespace fftcheck {

// The program becomes a helper if this is its only argument.
inline constexpr std::string_view reference_helper_flag = "--serve-references";
int serve_references();

// Safe to use from several threads.
class ReferenceHelpers {
 public:
  // The same bits as exact_transform() gives for that step of `c`. It is computed in this process
  // if it is quick to plan, or if a helper fails.
  Exact transform(const Engine& engine, const Case& c, const Step& step,
                  std::span<const double> input, int threads);

 private:
  std::unique_ptr<os::Process> take();

  std::mutex mutex_;
  std::vector<std::unique_ptr<os::Process>> idle_;
};

}  // namespace fftcheck
