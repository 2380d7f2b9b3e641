// The smoke suite as GoogleTest cases, beside any that the library has of its own.
#include <fftcheck/gtest.hpp>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  fftcheck::register_tests("Smoke", {"--suite", "smoke"}, {"--worker", WORKER});
  return RUN_ALL_TESTS();
}
