// Any suite that is accepted starts with valid cases. Suites from memory open no files by path.
#include "cases/suite/suite.hpp"
#include "tests/fuzz/property.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fftcheck;
  return fuzz_with(data, size, [](std::string_view text) {
    Suite suite = parse_suite(text, "input");
    require(!describe(suite).empty(), "no description");
    suite.exclusions = {};  // a few bytes can ask to expand and drop 2^40 cases
    SuiteCursor cursor(suite);
    for (int count = 0; count < 12; ++count) {
      const auto named = cursor.next();
      require(named || count > 0, "an empty suite is accepted");
      if (named) require_name_reads_back(named->c);
    }
  });
}
