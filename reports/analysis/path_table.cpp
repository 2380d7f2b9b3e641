#include "reports/analysis/path_table.hpp"

#include <algorithm>

namespace fftcheck {

std::uint32_t PathTable::add(const std::vector<std::string>& paths) {
  Route route;
  route.reserve(paths.size());
  for (const auto& path : paths) {
    const auto [entry, is_new] = name_numbers_.try_emplace(path, names_.size());
    if (is_new) names_.push_back(path);
    route.push_back(entry->second);
  }
  std::sort(route.begin(), route.end());
  const auto [entry, is_new] = route_numbers_.try_emplace(route, routes_.size());
  if (is_new) routes_.push_back(std::move(route));
  return entry->second;
}

std::vector<std::string> PathTable::only_in(std::uint32_t route, std::uint32_t other) const {
  std::vector<std::string> paths;
  for (const auto number : routes_[route]) {
    if (!std::binary_search(routes_[other].begin(), routes_[other].end(), number))
      paths.push_back(names_[number]);
  }
  return paths;
}

}  // namespace fftcheck
