// Faults in conventions, special bins and a library's state, and plain errors of a given size.
#include <algorithm>
#include <cmath>
#include <random>
#include <span>

#include "cases/input/packing.hpp"
#include "cases/layout.hpp"
#include "tests/fault/modelled.hpp"

namespace fftcheck::fault {
namespace {

// Empty if the batch has no such item.
std::span<Complex> item_of(Execution& run, std::int64_t item) {
  const std::int64_t length = output_layout(run.step).item_elements();
  if (item >= run.step.batch) return {};
  return std::span(run.output).subspan(item * length, length);
}

// Gaussian, as rounding errors are: noise with a lower peak would favour an L2 rule.
void blur(std::span<Complex> values, double size, bool complex) {
  if (values.empty()) return;
  const double deviation = size * rms_of(values) / std::sqrt(complex ? 2 : 1);
  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  for (auto& value : values) value += deviation * Complex{normal(random), normal(random)};
}

void blur_all(const Fault& fault, Execution& run) {
  blur(run.output, fault.number("size", 0), output_layout(run.step).complex);
}

void blur_item(const Fault& fault, Execution& run) {
  blur(item_of(run, whole_number(fault, "item", 0)), fault.number("size", 0),
       output_layout(run.step).complex);
}

void one_element(const Fault& fault, Execution& run) {
  const std::int64_t at = whole_number(fault, "at", 0);
  if (at < std::ssize(run.output)) run.output[at] += fault.number("size", 0) * rms_of(run.output);
}

void multiply(Execution& run, double factor) {
  for (auto& value : run.output) value *= factor;
}

void gain(const Fault& fault, Execution& run) {
  for (auto& value : run.output) value += value * fault.number("size", 0);
}

void scale_unasked(const Fault& /*fault*/, Execution& run) {
  if (is_backward(run.step) && !run.step.normalize) multiply(run, 1 / roundtrip_scale(run.step));
}

void single_scale(const Fault& /*fault*/, Execution& run) {
  const double n = roundtrip_scale(run.step);
  if (run.step.normalize) multiply(run, n * round_to(Precision::f32, 1 / n));
}

void scale_by_last_axis(const Fault& /*fault*/, Execution& run) {
  if (run.step.normalize)
    multiply(run,
             static_cast<double>(points(run.step)) / static_cast<double>(run.step.shape.back()));
}

// Calls visit(DC, Nyquist) for each row of a halved spectrum of even length.
template <class Visit>
bool visit_edge_bins(const Case& step, Kind kind, std::vector<Complex>& spectrum, Visit visit) {
  const std::int64_t n = step.shape.back();
  if (step.kind != kind || n % 2 != 0) return false;
  for (std::int64_t row = 0; row < std::ssize(spectrum); row += n / 2 + 1)
    visit(spectrum[row], spectrum[row + n / 2]);
  return true;
}

void clear_nyquist(Complex& /*dc*/, Complex& nyquist) { nyquist = 0; }

void drop_nyquist(const Fault& /*fault*/, Execution& run) {
  visit_edge_bins(run.step, Kind::r2c, run.output, clear_nyquist);
}

void ignore_nyquist(const Fault& /*fault*/, Execution& run) {
  if (visit_edge_bins(run.step, Kind::c2r, run.input, clear_nyquist)) recompute(run);
}

// Right with one axis, where these two bins are real.
void real_edge_planes(const Fault& /*fault*/, Execution& run) {
  const auto make_real = [](Complex& dc, Complex& nyquist) {
    dc.imag(0);
    nyquist.imag(0);
  };
  if (visit_edge_bins(run.step, Kind::c2r, run.input, make_real)) recompute(run);
}

void packed_nyquist(const Fault& /*fault*/, Execution& run) {
  visit_edge_bins(run.step, Kind::r2c, run.output,
                  [](Complex& dc, Complex& nyquist) { dc.imag(nyquist.real()); });
}

void orthogonal_dct(const Fault& /*fault*/, Execution& run) {
  if (run.step.kind == Kind::dct2) run.output.front() /= std::sqrt(2.0);
}

// A DST-IV is a DCT-IV of the reversed input, with every second sign changed.
void dst_signs(const Fault& /*fault*/, Execution& run) {
  if (run.step.kind != Kind::dst4) return;
  for (std::int64_t i = 0; i < std::ssize(run.output); ++i)
    run.output[i] *= i % run.step.shape.back() % 2 == 0 ? 1 : -1;
}

void transform_as(bool inverse, Execution& run) {
  if (run.step.kind != Kind::c2c || run.step.inverse == inverse) return;
  Case believed = run.step;
  believed.inverse = inverse;
  run.output = own_transform(believed, run.input, {});
}

// A cache of plans whose key lacks the direction.
void cached_direction(const Fault& /*fault*/, Execution& run) {
  static std::map<std::pair<Shape, Precision>, bool> cache;
  if (run.step.kind != Kind::c2c) return;
  const auto entry = cache.try_emplace({run.step.shape, run.step.precision}, run.step.inverse);
  transform_as(entry.first->second, run);
}

// Two real rows share one complex transform, and an odd last row gets the first one's result.
void unpaired_row(const Fault& /*fault*/, Execution& run) {
  if (run.step.kind != Kind::r2c || run.step.batch == 1 || run.step.batch % 2 == 0) return;
  const auto first = item_of(run, 0);
  std::copy(first.begin(), first.end(), item_of(run, run.step.batch - 1).begin());
}

// The last inputs are read after results have landed on them.
void overwrite_in_place(const Fault& /*fault*/, Execution& run) {
  if (!run.step.inplace || run.step.kind != Kind::c2c || points(run.step) <= 4096) return;
  std::copy_n(run.output.end() - 32, 32, run.input.end() - 32);
  recompute(run);
}

// Such as a phase taken as z / |z|, which random input never upsets.
void divide_by_zero(const Fault& /*fault*/, Execution& run) {
  if (run.input.front() == 0.0) run.output.front() = std::nan("");
}

void overflow_stack(const Fault& fault, Execution& run) {
  if (is_halved(run.step.kind) && run.step.shape.back() > 100'000)
    process_faults().at("crash")(fault);
}

void refuse_odd_real(const Fault& fault, Execution& run) {
  const std::int64_t n = run.step.shape.back();
  if (is_halved(run.step.kind) && n % 2 == 1 && n > 4096) process_faults().at("error")(fault);
}

}  // namespace

ValueFaults logic_faults() {
  return {
      // In these four, `size` is relative to the output's RMS.
      {"blur", blur_all},
      {"blur-item", blur_item},
      {"one-element", one_element},
      {"gain", gain},
      {"scale-unasked", scale_unasked},
      {"single-scale", single_scale},
      {"scale-by-last-axis", scale_by_last_axis},
      {"drop-nyquist", drop_nyquist},
      {"ignore-nyquist", ignore_nyquist},
      {"real-edge-planes", real_edge_planes},
      {"packed-nyquist", packed_nyquist},
      {"orthogonal-dct", orthogonal_dct},
      {"dst-signs", dst_signs},
      {"always-forward", [](const Fault&, Execution& run) { transform_as(false, run); }},
      {"cached-direction", cached_direction},
      {"unpaired-row", unpaired_row},
      {"overwrite-in-place", overwrite_in_place},
      {"divide-by-zero", divide_by_zero},
      {"overflow-stack", overflow_stack},
      {"refuse-odd-real", refuse_odd_real},
  };
}

}  // namespace fftcheck::fault
