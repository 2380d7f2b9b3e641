// The part of a failure's message that tells it from other failures.
#pragma once

#include <string>
#include <string_view>

#include "reports/store/result.hpp"

namespace fftcheck {

// What the harness adds to a worker's message begins with one of these.
namespace addition {
inline constexpr std::string_view earlier_findings = "; before that, ";
inline constexpr std::string_view did_not_recur = "; it did not recur in a fresh worker";
inline constexpr std::string_view other_rerun = "; in a fresh worker it was ";
inline constexpr std::string_view not_rerun = "; it was not rerun, since ";
inline constexpr std::string_view scratch = "; with its scratch it may need ";
inline constexpr std::string_view while_timed =
    "; it had passed, and failed while it was being timed";
inline constexpr std::string_view unkillable = ", and cannot be killed";
}  // namespace addition

// The message up to the first addition.
std::string_view cause_in(std::string_view message);

// The failure's message as it would read on any night. Calls and statuses stay, and each path,
// address, size, time or process number becomes "*". It is empty where the message says no more
// than the other fields do.
std::string cause_of(const Result& failure);

// Whether the message has this cause. A "*" stands for exactly one word, so that it cannot take in
// another call and its status. A final "**" stands for all that is left.
bool has_cause(std::string_view message, std::string_view cause);

}  // namespace fftcheck
