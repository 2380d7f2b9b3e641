// What, beside its code, decides how a driver behaves in this process.
#pragma once

#include <vector>

#include "core/identity.hpp"

namespace fftcheck {

// The environment variables that steer drivers, from a fixed list: the whole environment would
// hold secrets.
std::vector<std::string> steering_variable_names();

// Of those that are set.
Facts values_of_variables(const std::vector<std::string>& names);

Facts resource_limits();

}  // namespace fftcheck
