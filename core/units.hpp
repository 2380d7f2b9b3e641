// Durations and sizes as people write them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fftcheck {

// "90", "90s", "10m", "1.5h" or "1h30m", in seconds. `what` names the flag in a UsageError.
double parse_duration(std::string_view text, std::string_view what);

// "512M", "48GiB" or plain bytes. Every unit is a power of 1024.
std::uint64_t parse_bytes(std::string_view text, std::string_view what);

std::string format_duration(double seconds);
std::string format_bytes(double bytes);

// The present time in UTC, as 2026-01-31T23:59:59Z.
std::string utc_now();

}  // namespace fftcheck
