// What each API and profile promises about one operation. docs/probes.md has the table.
#pragma once

#include <optional>
#include <string>

#include "cases/probe.hpp"
#include "core/identity.hpp"

namespace fftcheck::probe {

enum class Api { opencl, vulkan, cuda };
constexpr std::array<std::string_view, 3> enum_names(Api /*tag*/) {
  return {"opencl", "vulkan", "cuda"};
}

// What a device claims to be.
struct Profile {
  Api api = Api::opencl;
  int max_work_group = 1;

  // OpenCL only, and about f32.
  bool embedded = false;
  bool claims_nearest = true;
  bool claims_denormals = true;
  bool bounded_fastmath = true;  // its kernels are OpenCL C 2.0 or later
};

// From a device's details; nothing if they are not a probe worker's.
std::optional<Profile> profile_of(const Facts& details);

enum class Rounding { nearest, nearest_or_zero, either_neighbour };

struct Promise {
  enum class Measure { correctly_rounded, ulp, absolute, none };

  std::string source;  // "the OpenCL full profile"
  Measure measure = Measure::correctly_rounded;
  double limit = 0;                 // an absolute one holds only in [-pi, pi]
  Precision unit = Precision::f32;  // whose ULP the limit counts
  Rounding rounding = Rounding::nearest;
  bool may_flush = false;
  bool may_split = false;  // a fused multiply-add into a multiply and an add
};

Promise promise_for(const Probe& probe, const Profile& profile);

// "an error of at most 2.5 ULP of f32"
std::string describe(const Promise& promise);

// Why the API has no such operation, or leaves nothing about it to check.
std::optional<std::string> why_not_probed(const Probe& probe, const Profile& profile);

}  // namespace fftcheck::probe
