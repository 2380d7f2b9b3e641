// The properties of a case by which failures are told from passes, and their wording.
#pragma once

#include <bitset>
#include <string>
#include <string_view>

namespace fftcheck {

// Of two traits that separate failures equally well, the one with the lower bit is the likelier
// cause.
using Traits = std::bitset<128>;

// None for a name that is not a case's.
Traits traits_of(std::string_view name);

// "in f64 and with a prime factor above 13"
std::string describe(const Traits& traits);

}  // namespace fftcheck
