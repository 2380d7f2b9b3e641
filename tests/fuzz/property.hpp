// What the fuzz targets share. Each must end in a result or a UsageError, whatever it is given.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "cases/options/name.hpp"

namespace fftcheck {

// Not a UsageError, so it escapes the target and stops the fuzzer.
inline void require(bool holds, const std::string& problem) {
  if (!holds) throw std::logic_error(problem);
}

inline void require_name_reads_back(const Case& c) {
  const std::string name = case_name(c);
  try {
    require(parse_case(name) == c, name + " reads back as another case");
  } catch (const UsageError& error) {
    require(false, std::string("a canonical name is refused: ") + error.what());
  }
}

template <class Check>
int fuzz_with(const std::uint8_t* data, std::size_t size, const Check& check) {
  try {
    check(std::string_view(reinterpret_cast<const char*>(data), size));
  } catch (const UsageError& error) {
    require(*error.what() != '\0', "a refusal gives no reason");
  }
  return 0;
}

}  // namespace fftcheck
