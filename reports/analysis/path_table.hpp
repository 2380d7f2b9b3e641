// Numbers the paths of a target's results. Their names are long and most results share them, so a
// result is then remembered by one number.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace fftcheck {

class PathTable {
 public:
  // The paths of one result, as positions in names().
  using Route = std::vector<std::uint32_t>;

  // Returns a position in routes(), which is the same for the same paths, and 0 for none.
  std::uint32_t add(const std::vector<std::string>& paths);

  // The paths of one route that another lacks.
  std::vector<std::string> only_in(std::uint32_t route, std::uint32_t other) const;

  const std::vector<std::string>& names() const { return names_; }
  const std::vector<Route>& routes() const { return routes_; }

 private:
  std::vector<std::string> names_;
  std::vector<Route> routes_{Route{}};
  std::unordered_map<std::string, std::uint32_t> name_numbers_;
  std::map<Route, std::uint32_t> route_numbers_{{Route{}, 0}};
};

}  // namespace fftcheck
