// A probe: one test of a device's own arithmetic, as a plain value, and its name.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "cases/precision.hpp"

namespace fftcheck {

// Those that most often explain a wrong FFT come first, since `explain` may run out of time.
enum class ProbeKind {
  sin_native,
  cos_native,
  rounding,
  denormals,
  add,
  mul,
  fma,
  mad,
  div,
  sqrt,
  sin,
  cos,
  after_large_job,
  saxpy,
  dot,
};
constexpr std::array<std::string_view, 15> enum_names(ProbeKind /*tag*/) {
  return {"sin-native",
          "cos-native",
          "rounding",
          "denormals",
          "add",
          "mul",
          "fma",
          "mad",
          "div",
          "sqrt",
          "sin",
          "cos",
          "after-large-job",
          "saxpy",
          "dot"};
}

constexpr bool is_native(ProbeKind kind) { return kind <= ProbeKind::cos_native; }
constexpr bool is_trigonometric(ProbeKind kind) {
  return is_native(kind) || kind == ProbeKind::sin || kind == ProbeKind::cos;
}
constexpr bool is_arithmetic(ProbeKind kind) { return kind < ProbeKind::after_large_job; }
// Whether there is one for each work-group size.
constexpr bool is_swept(ProbeKind kind) { return kind >= ProbeKind::saxpy; }

inline constexpr int max_probed_work_group = 16384;

struct Probe {
  ProbeKind kind = ProbeKind::add;
  Precision precision = Precision::f32;
  bool fastmath = false;  // compiled with the API's fast-math option
  int work_group = 0;     // of a swept kind

  bool operator==(const Probe&) const = default;
};

// Every probe, with work-group sizes up to `largest`. A probe's position does not depend on that.
std::vector<Probe> all_probes(int largest = max_probed_work_group);

// Every size up to just past a warp, and the powers of two with their neighbours.
bool is_in_spread(int work_group);

// "probe/div/f32/fastmath", "probe/saxpy/wg=12" or "probe/after-large-job"
std::string probe_name(const Probe& probe);

// "probe/" may be left out. Throws UsageError.
Probe parse_probe(std::string_view name);

}  // namespace fftcheck
