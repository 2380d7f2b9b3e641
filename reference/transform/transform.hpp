// Inputs and their true answers, as packed logical arrays. Nothing here knows of layouts.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "cases/case.hpp"
#include "cases/step.hpp"
#include "core/array.hpp"
#include "reference/transform/magnitude.hpp"

namespace fftcheck {

// Values wider than a double, each the sum of two. Comparing with them then takes only double
// arithmetic, on any platform. `low` is empty where `high` alone has 29 bits to spare.
struct Exact {
  Array<double> high, low;
};

// What `step` should make of `input`, which holds whole batch items, row-major
// with components interleaved. For c2r and hfft it is the transform of the input's Hermitian part.
Exact exact_transform(const Step& step, std::span<const double> input, int threads);

struct ReferenceInfo {
  std::string_view name;  // as results record it
  std::string version;
  int digits;
};
ReferenceInfo reference_info();

// The arithmetic behind exact_transform(): FFTW in long double where that is wide enough, and
// otherwise pairs of doubles.
class ReferencePlan {
 public:
  ReferencePlan() = default;
  ReferencePlan(const ReferencePlan&) = delete;
  ReferencePlan& operator=(const ReferencePlan&) = delete;
  virtual ~ReferencePlan() = default;

  // Transforms whole items into the parts of an Exact; `low` may be null. Several threads may call
  // it at once.
  virtual void execute(std::span<const double> items, double* high, double* low) const = 0;
};

struct Engine {
  ReferenceInfo info;
  // `threads` work inside each item.
  std::unique_ptr<ReferencePlan> (*plan)(const Step& step, int threads);
  // The memory for tables and buffers, beside two wide copies of an item.
  double (*planner_bytes)(const Case& step);
};

// Null on a platform that is built without it.
const Engine* long_double_engine();
const Engine& double_double_engine();
// In plain double, which has 29 bits to spare for f32 and is several times as fast. It may let an
// output pass, but only the reference may fail one. Null where long_double_engine() is.
const Engine* screening_engine();

// The one that FFTCHECK_REFERENCE names, or else the first of those two that there is.
const Engine& reference_engine();

Exact exact_transform(const Engine& engine, const Step& step, std::span<const double> input,
                      int threads);

// A case's input in full, including the fields that only a transform can make.
//
// Whole batch items, rounded to the case's precision. Not for input=file.
Array<double> make_input(const Case& c, std::int64_t first_item, std::int64_t items, int threads);

// What each item of a convolution is convolved with. All of its frequencies have one amplitude, so
// no input can cancel to a result that is small beside its rounding errors.
Array<double> make_filter(const Case& c, int threads);

// The transform of a chirp, element by element, for transforms too large to hold. A chirp is dense
// on both sides, so a wrapped index cannot hide in zeros as it would with a tone.
//
// A Gauss sum closes when each length plus the chirp's shift is even.
bool has_closed_form(const Case& c);

// It is the transform of the chirp before rounding. That adds about u/2 to the measured error,
// where the bound at these sizes is above 30 u.
Exact closed_form(const Case& c, std::int64_t item, std::int64_t first, std::int64_t count);

// Every element has the same absolute value, on both sides.
double closed_form_input_rms(const Case& c);
Magnitude closed_form_magnitude(const Case& c);

}  // namespace fftcheck
