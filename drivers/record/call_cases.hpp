// From a recorded call to a case.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "drivers/record/call.hpp"

namespace fftcheck::record {

// The axes that number the batch items, by falling output stride. Those of length 1 are left out,
// and those that follow each other evenly are joined.
std::vector<Dim> batch_axes(const Call& call);

// The same transform of a packed batch, which is all that judging it takes. Throws UsageError, with
// the reason, if there is none.
Case packed_case(const Call& call);

// The case with the call's very layout, whose items are in the order of batch_axes(). Throws
// likewise.
Case exact_case(const Call& call);

// For a call that has no case.
std::string call_in_words(const Call& call);

inline constexpr const char* never_seen = "a static library, VkFFT, or the FFT of NumPy or SciPy";

// The plans in the log that rocFFT writes under ROCFFT_LAYER=2, one for each line. Other lines are
// passed over. Throws UsageError, with its number, for a line of the log that cannot be read.
std::vector<Call> read_rocfft_log(const std::filesystem::path& file);
inline constexpr const char* rocfft_title = "rocFFT";
inline constexpr const char* rocfft_backend = "hipfft";

}  // namespace fftcheck::record
