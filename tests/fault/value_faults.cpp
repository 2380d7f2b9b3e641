// Plain changes to the output or its buffers, of a kind and in a place that a test chooses.
#include <algorithm>
#include <limits>
#include <numeric>
#include <random>

#include "cases/layout.hpp"
#include "tests/fault/modelled.hpp"

namespace fftcheck::fault {
namespace {

// The keys `first`, `last` and `every` choose elements, counted through the whole batch.
template <class Change>
ValueFault on_elements(Change change) {
  return [change](const Fault& fault, Execution& run) {
    const double size = fault.number("size", 1) * rms_of(run.output);
    const auto last =
        std::min(run.output.size() - 1, static_cast<std::size_t>(fault.number("last", 1e18)));
    const auto every = static_cast<std::size_t>(fault.number("every", 1));
    std::mt19937_64 random(fault.keys.contains("fresh") ? std::random_device()() : 1);
    const auto noise = [&] {
      return (static_cast<double>(random() >> 11) * 0x1p-52 - 1) * std::sqrt(1.5);
    };
    for (auto i = static_cast<std::size_t>(fault.number("first", 0)); i <= last; i += every) {
      run.output[i] = change(fault, run.output[i], size * Complex{noise(), noise()});
    }
  };
}

Complex add_noise(const Fault& /*fault*/, Complex value, Complex noise) { return value + noise; }

// The same entry spoils the native sine of probe-fault.
void spoil_fast_sine(const Fault& fault, Execution& run) {
  if (run.step.fastmath) on_elements(add_noise)(fault, run);
}

void transpose(const Fault& /*fault*/, Execution& run) {
  const Shape extents = output_layout(run.step).extents;
  const auto right = run.output;
  for (std::int64_t i = 0; i < std::ssize(right); ++i)
    run.output[i % extents[1] * extents[0] + i / extents[1]] = right[i];
}

// What cuFFT makes of some spectra that are not Hermitian: a smooth g(row), in alternating signs.
void add_stripes(const Fault& fault, Execution& run) {
  const std::int64_t length = output_layout(run.step).extents.back();
  const double size = fault.number("size", 0.3) * rms_of(run.output);
  for (std::int64_t i = 0; i < std::ssize(run.output); ++i) {
    const std::int64_t row = i / length;
    run.output[i] +=
        (i % length % 2 == 0 ? size : -size) * std::cos(0.3 * static_cast<double>(row));
  }
}

// Adds to each batch item a share of another, whose number differs in the bits of `flip`.
void leak_between_items(const Fault& fault, Execution& run) {
  const std::int64_t elements = output_layout(run.step).item_elements();
  const std::int64_t flip = whole_number(fault, "flip", 1);
  const auto right = run.output;
  for (std::int64_t i = 0; i < std::ssize(right); ++i) {
    const std::int64_t other = (i / elements) ^ flip;
    if (other < run.step.batch)
      run.output[i] += fault.number("size", 0x1p-24) * right[other * elements + i % elements];
  }
}

void repeat_previous(const Fault& /*fault*/, Execution& run) {
  std::copy_n(run.previous_output.begin(), std::min(run.output.size(), run.previous_output.size()),
              run.output.begin());
}

// Changes one byte, `at` bytes from the start of a buffer's data, or with `end`, from its end.
void touch(const Fault& fault, Execution& run) {
  auto& buffer = fault.text("buffer") == "input" ? run.from : run.to;
  const auto base = fault.keys.contains("end") ? buffer.size() - guard_bytes : guard_bytes;
  buffer.at(base + static_cast<std::ptrdiff_t>(fault.number("at", 0))) ^= std::byte{1};
}

}  // namespace

const std::map<std::string, ValueFault>& value_faults() {
  static const ValueFaults faults = with_modelled_faults({
      // `size` is relative to the output's RMS; with `fresh` it differs each time.
      {"noise", on_elements(add_noise)},
      {"fast-sine", spoil_fast_sine},
      {"scale", on_elements([](const Fault& fault, Complex value, Complex) {
         return value * fault.number("by", 2);
       })},
      {"conjugate",
       on_elements([](const Fault&, Complex value, Complex) { return std::conj(value); })},
      {"nan", on_elements([](const Fault&, Complex, Complex) {
         return Complex(std::numeric_limits<double>::quiet_NaN());
       })},
      {"unwritten", on_elements([](const Fault&, Complex, Complex) { return leave_unwritten(); })},
      {"reverse", [](const Fault&,
                     Execution& run) { std::reverse(run.output.begin() + 1, run.output.end()); }},
      {"transpose", transpose},
      {"stripes", add_stripes},
      {"leak", leak_between_items},
      {"stale", repeat_previous},
      {"touch", touch},
  });
  return faults;
}

}  // namespace fftcheck::fault
