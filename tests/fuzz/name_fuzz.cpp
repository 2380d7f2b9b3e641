// Any name that is accepted has a canonical spelling, which reads back as the same case.
#include "cases/call.hpp"
#include "cases/suite/cost.hpp"
#include "tests/fuzz/property.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fftcheck;
  return fuzz_with(data, size, [](std::string_view text) {
    const Case c = parse_case(text);
    require_name_reads_back(c);
    require(estimated_cost(c) <= max_cost, "the cost does not saturate");
    if (const auto batch = as_strided_batch(c)) {
      require(
          data_bytes(*batch, 0) == data_bytes(c, 0) && data_bytes(*batch, 1) == data_bytes(c, 1),
          "the strided batch has other buffers");
    }
    if (batch_count(c) == 0) return;
    for (const auto& step : steps(c)) {
      require(input_layout(step).bytes() > 0 && output_layout(step).bytes() > 0, "an empty side");
    }
  });
}
