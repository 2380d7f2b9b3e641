// The names that may follow "opt." in a case.
#pragma once

#include <string_view>

namespace fftcheck {

// Calls X(name) for each field of VkFFTConfiguration that tunes how a transform is computed without
// changing what it computes. Some exist only in newer versions.
#define FFTCHECK_VKFFT_OPTIONS(X) \
  X(aimThreads)                   \
  X(coalescedMemory)              \
  X(disableMergeSequencesR2C)     \
  X(fixMaxRaderPrimeFFT)          \
  X(fixMaxRaderPrimeMult)         \
  X(fixMaxRadixBluestein)         \
  X(fixMinRaderPrimeFFT)          \
  X(fixMinRaderPrimeMult)         \
  X(numSharedBanks)               \
  X(performBandwidthBoost)        \
  X(registerBoost)                \
  X(registerBoost4Step)           \
  X(registerBoostNonPow2)         \
  X(swapTo3Stage4Step)            \
  X(useUint64)

// Not a field: gives VkFFT its buffers when it plans, and not at each launch.
inline constexpr std::string_view buffers_at_plan_option = "buffersAtPlan";

// Throws UsageError unless some built-in back end knows the option, or it starts with "x_", which
// is left to other people's workers.
void check_option_name(std::string_view name);

}  // namespace fftcheck
