// Runs one step of a planned case: fills the buffers, executes, reads back and checks everything.
#pragma once

#include "harness/trial/finding_collector.hpp"
#include "harness/trial/reference_cache.hpp"
#include "harness/workers/worker_client.hpp"

namespace fftcheck {

// With `output`, the whole batch's values are kept there. An output with the hash `known` has been
// judged before, and gets no accuracy. One that seems at fault by a screening engine is judged
// again by the reference.
Observation observe_step(WorkerClient& worker, const CaseSplit& pieces, StepData& data,
                         const Promises& promises, int threads, Array<double>* output,
                         std::optional<std::uint64_t> known);

}  // namespace fftcheck
