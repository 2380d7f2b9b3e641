// For tests of what a UsageError says.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "core/errors.hpp"

namespace fftcheck {

// The message, or "accepted". Any other exception fails the test.
template <class Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace fftcheck

#define EXPECT_REFUSED(expression, words) \
  EXPECT_THAT(::fftcheck::refusal_of([&] { expression; }), ::testing::HasSubstr(words))
