// The transform of a chirp, element by element, for transforms too large to hold. A chirp is dense
// on both sides, so a wrapped index cannot hide in zeros as it would with a tone.
#pragma once

#include "reference/compare.hpp"
#include "reference/transform.hpp"

namespace fftcheck {

// A Gauss sum closes when each length plus the chirp's shift is even.
bool has_closed_form(const Case& c);

// It is the transform of the chirp before rounding. That adds about u/2 to the measured error,
// where the bound at these sizes is above 30 u.
Exact closed_form(const Case& c, std::int64_t item, std::int64_t first, std::int64_t count);

// Every element has the same absolute value, on both sides.
double closed_form_input_rms(const Case& c);
Magnitude closed_form_magnitude(const Case& c);

}  // namespace fftcheck
