// The conditions of a known bug. Targets, cases and failures are each described by named
// properties, and a condition lists the values that one property may have.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace fftcheck {

// A property may have several values, such as the length of each axis, or none.
using Properties = std::map<std::string, std::vector<std::string>, std::less<>>;

enum class PropertyType {
  text,     // a glob
  number,   // a number, a range, "odd" or "even"
  version,  // a version or a range; "2.1" includes 2.1.7
  option,   // "yes", "no", or its value as a number or as a glob
};

class Condition {
 public:
  // Throws UsageError for a value that nothing could have.
  Condition(std::string property, PropertyType type, std::vector<std::string> allowed);

  const std::string& property() const { return property_; }
  const std::vector<std::string>& allowed() const { return allowed_; }

  bool allows(std::string_view value) const;
  // Whether it allows one of the property's values.
  bool is_met(const Properties& properties) const;
  // For a user's description, in which a missing property may be anything, and "1.3" any 1.3.x.
  bool may_be_met(const Properties& properties) const;

 private:
  std::string property_;
  PropertyType type_;
  std::vector<std::string> allowed_;
};

// All of them must be met.
using Conditions = std::vector<Condition>;

}  // namespace fftcheck
