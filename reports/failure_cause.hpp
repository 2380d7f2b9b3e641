// The part of a failure's message that tells it from other failures.
#pragma once

#include <string>
#include <string_view>

namespace fftcheck {

// What the harness adds to a worker's message begins with one of these.
namespace addition {
inline constexpr std::string_view earlier_findings = "; before that, ";
inline constexpr std::string_view did_not_recur = "; it did not recur in a fresh worker";
inline constexpr std::string_view other_rerun = "; in a fresh worker it was ";
inline constexpr std::string_view not_rerun = "; it was not rerun, since ";
inline constexpr std::string_view scratch = "; with its scratch it may need ";
inline constexpr std::string_view unkillable = ", and cannot be killed";
}  // namespace addition

// The message up to the first addition.
std::string_view cause_in(std::string_view message);

// A glob for the same cause on another night. Calls and statuses stay. Paths, addresses, sizes,
// times and process numbers become wildcards.
std::string cause_pattern(std::string_view message);

}  // namespace fftcheck
