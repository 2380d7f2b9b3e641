// Tells a real change in a case's time from noise.
#pragma once

#include <optional>

#include "reports/store/result.hpp"

namespace fftcheck {

// Small, since one is kept for each case of a run.
struct Timing {
  float seconds = 0;
  float noise = 0;  // relative to the time; assumed if the report does not give it
  bool noise_is_measured = false;
  bool of_second_case = false;  // of A+B
};

// Only a case that passed in a run with --time has one.
std::optional<Timing> timing_of(const Result& result);

enum class Pace { same, slower, faster };
constexpr std::array<std::string_view, 3> enum_names(Pace /*tag*/) {
  return {"same", "slower", "faster"};
}

struct TimeChange {
  double before = 0, after = 0;  // seconds
  double threshold = 1;          // the least ratio of the two that is not noise

  double ratio() const { return after / before; }
  Pace pace() const;
};

// Nothing unless both are times of the same transform.
std::optional<TimeChange> compare_times(const std::optional<Timing>& before,
                                        const std::optional<Timing>& after);

// A comparison that could not have shown a slowdown by this ratio is called rough.
inline constexpr double notable_slowdown = 1.2;

}  // namespace fftcheck
