// What the conditions of a known bug can ask about a target, a case and a failure.
#pragma once

#include <string_view>
#include <vector>

#include "reports/catalogue/condition.hpp"
#include "reports/store/result.hpp"

namespace fftcheck {

struct PropertyKind {
  std::string_view name;
  PropertyType type;
  std::vector<std::string_view> words;  // all its values, if they are few
};

const std::vector<PropertyKind>& target_property_kinds();
const std::vector<PropertyKind>& case_property_kinds();
const std::vector<PropertyKind>& failure_property_kinds();

// One set for each library that the key names, since a framework also names the one beneath it. A
// part of the key that is empty gives no property.
std::vector<Properties> properties_of(const TargetKey& target);

// One set for each transform that the case makes: both of A+B, and both ways of a round trip.
std::vector<Properties> properties_of(const Case& c);

Properties properties_of(const Result& failure);

}  // namespace fftcheck
