// The spelling of enumerators. An enum opts in by declaring enum_names(E), which lists its names
// in the order of its values.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace fftcheck {

template <class E>
concept NamedEnum = requires(E value) {
  enum_names(value);
};

template <NamedEnum E>
constexpr std::string_view name_of(E value) {
  return enum_names(value)[static_cast<std::size_t>(value)];
}

template <NamedEnum E>
constexpr std::optional<E> from_name(std::string_view name) {
  const auto names = enum_names(E{});
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) return static_cast<E>(i);
  }
  return std::nullopt;
}

template <NamedEnum E>
std::vector<std::string_view> all_names() {
  const auto names = enum_names(E{});
  return {names.begin(), names.end()};
}

template <NamedEnum E>
std::vector<E> all_values() {
  std::vector<E> values;
  for (std::size_t i = 0; i < enum_names(E{}).size(); ++i) values.push_back(static_cast<E>(i));
  return values;
}

}  // namespace fftcheck
