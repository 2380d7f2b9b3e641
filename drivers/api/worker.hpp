// The loop that makes a driver a worker program:
//
//   int main() { return fftcheck::serve<MyDriver>(); }
#pragma once

#include <functional>
#include <memory>

#include "drivers/api/driver.hpp"

namespace fftcheck {

// Answers the harness until it hangs up, and returns the exit status. The driver is made on the
// first request, so its constructor may throw Unavailable.
int serve(const std::function<std::unique_ptr<Driver>()>& make_driver);

template <class D>
int serve() {
  return serve([] { return std::make_unique<D>(); });
}

}  // namespace fftcheck
