// The names of the kernels that this process launches, as NVIDIA's profiling library CUPTI sees
// them.
#pragma once

#include <optional>
#include <set>
#include <string>

namespace fftcheck::cuda {

// Loads CUPTI on its first call, which must come after that of the driver. Returns why launches
// cannot be seen, if they cannot.
const std::optional<std::string>& why_launches_are_unseen();

// While it lives, it adds the name of each kernel that is launched to `names`. At other times
// CUPTI costs a launch nothing, which matters to those that are timed.
class LaunchWatch {
 public:
  explicit LaunchWatch(std::set<std::string>& names);
  LaunchWatch(const LaunchWatch&) = delete;
  LaunchWatch& operator=(const LaunchWatch&) = delete;
  ~LaunchWatch();
};

}  // namespace fftcheck::cuda
