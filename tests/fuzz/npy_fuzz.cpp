// Any .npy file that is accepted holds the same values once it is written and read again.
#include <algorithm>
#include <cmath>

#include "cases/npy/npy.hpp"
#include "tests/fuzz/property.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fftcheck;
  return fuzz_with(data, size, [](std::string_view bytes) {
    const auto [header, values] = parse_npy(bytes, "input");
    require(values.size() <= bytes.size() / 2, "more values than the file can hold");
    const auto again =
        parse_npy(encode_npy(header.shape, header.complex, header.precision, values), "copy");
    const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    require(again.header.shape == header.shape && again.header.dtype == header.dtype &&
                std::equal(values.begin(), values.end(), again.values.begin(), same),
            "the copy differs");
  });
}
