#include "core/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <map>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

// Sums the number-and-unit pairs of `text`; 0 if any is malformed.
double sum_of_quantities(std::string_view text, const std::map<std::string_view, double>& units) {
  double sum = 0;
  while (!text.empty()) {
    const auto unit_start = std::min(text.find_first_not_of("0123456789."), text.size());
    const auto unit_end = std::min(text.find_first_of("0123456789.", unit_start), text.size());
    const auto number = parse_real(text.substr(0, unit_start));
    const auto unit = units.find(trim(text.substr(unit_start, unit_end - unit_start)));
    if (!number || unit == units.end()) return 0;
    // A bare number stands alone: "1h30" does not mean 30 seconds more, nor "1 024" 25 bytes.
    if (unit->first.empty() && (sum > 0 || unit_end < text.size())) return 0;
    sum += *number * unit->second;
    text.remove_prefix(unit_end);
  }
  return sum;
}

}  // namespace

double parse_duration(std::string_view text, std::string_view what) {
  const double seconds = sum_of_quantities(
      lower(trim(text)),
      {{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}});
  if (seconds <= 0 || seconds > 365 * 86400.0) {
    throw UsageError(
        fmt::format("{} needs a time above 0 and up to a year, such as 90s, 10m or "
                    "2h, not {}",
                    what, in_quotes(text)));
  }
  return seconds;
}

std::uint64_t parse_bytes(std::string_view text, std::string_view what) {
  const double bytes = sum_of_quantities(lower(trim(text)), {{"", 1},
                                                             {"b", 1},
                                                             {"k", 0x1p10},
                                                             {"kb", 0x1p10},
                                                             {"kib", 0x1p10},
                                                             {"m", 0x1p20},
                                                             {"mb", 0x1p20},
                                                             {"mib", 0x1p20},
                                                             {"g", 0x1p30},
                                                             {"gb", 0x1p30},
                                                             {"gib", 0x1p30},
                                                             {"t", 0x1p40},
                                                             {"tb", 0x1p40},
                                                             {"tib", 0x1p40}});
  if (bytes < 1 || bytes > 0x1p60) {
    throw UsageError(
        fmt::format("{} needs a size such as 512M or 48G, not {}", what, in_quotes(text)));
  }
  return static_cast<std::uint64_t>(bytes);
}

std::string format_duration(double seconds) {
  if (seconds < 0.9995e-3) return fmt::format("{:.3g} us", seconds * 1e6);
  if (seconds < 0.9995) return fmt::format("{:.3g} ms", seconds * 1e3);
  if (seconds < 59.95) return fmt::format("{:.1f} s", seconds);
  const auto whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{}m {:02}s", whole / 60, whole % 60);
  return fmt::format("{}h {:02}m", whole / 3600, whole / 60 % 60);
}

std::string format_bytes(double bytes) {
  constexpr std::array units = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  if (bytes < 1024) return fmt::format("{:.0f} bytes", bytes);
  std::size_t unit = 0;
  for (bytes /= 1024; bytes >= 1024 && unit + 1 < units.size(); bytes /= 1024) ++unit;
  return fmt::format("{:.1f} {}", bytes, units[unit]);
}

std::string utc_now() {
  using namespace std::chrono;
  const auto now = floor<seconds>(system_clock::now());
  const year_month_day date{floor<days>(now)};
  const hh_mm_ss time{now - floor<days>(now)};
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     time.hours().count(), time.minutes().count(), time.seconds().count());
}

}  // namespace fftcheck
