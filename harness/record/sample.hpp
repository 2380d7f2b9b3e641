// The data of one execution, as the recorder copied it out of the program.
#pragma once

#include "drivers/record/table.hpp"
#include "harness/record/recording.hpp"

namespace fftcheck {

struct Sample {
  record::SampleHeader header;
  record::Call call;
  UsedLibrary library;
  bool finished = false;  // or else the program ended inside the call
  // Whole batch items, packed. There is an output only if the call succeeded, and then, out of
  // place, also the input as the library left it.
  std::vector<double> input, output, input_after;
  bool overlaps = false;  // out of place, the two sides share some memory
};

record::SampleHeader read_sample_header(const std::filesystem::path& file);

// Fills the arrays of a sample whose other parts are known. `c` is its packed case.
void read_sample_arrays(const std::filesystem::path& file, const Case& c, Sample& sample);

}  // namespace fftcheck
