#include "harness/record/sample.hpp"

#include "cases/input/packing.hpp"
#include "core/os/files.hpp"
#include "drivers/record/call_cases.hpp"

namespace fftcheck {
namespace {

void read_exactly(std::istream& in, void* into, std::size_t bytes) {
  if (!in.read(static_cast<char*>(into), static_cast<std::streamsize>(bytes)))
    throw InternalError(
        "a copy of the program's data was cut short; is the temporary folder full?");
}

// The place of each element of a side, item by item. A Layout would not do, since a call may lie in
// ways that no case does.
std::vector<std::int64_t> places_of(const record::Call& call, Role role) {
  Shape extents, strides;
  for (const record::Dim& dim : record::batch_axes(call)) {
    extents.push_back(dim.length);
    strides.push_back(dim.stride(role));
  }
  for (std::size_t axis = 0; axis < call.axes.view().size(); ++axis) {
    extents.push_back(call.extent(role, axis));
    strides.push_back(call.axes.all[axis].stride(role));
  }
  std::vector<std::int64_t> places = {0};
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    std::vector<std::int64_t> finer;
    finer.reserve(places.size() * extents[axis]);
    for (const auto start : places) {
      for (std::int64_t i = 0; i < extents[axis]; ++i) finer.push_back(start + i * strides[axis]);
    }
    places = std::move(finer);
  }
  return places;
}

std::vector<double> read_planes(std::istream& in, const record::Call& call, Precision precision,
                                Role role) {
  const std::vector<std::int64_t> places = places_of(call, role);
  const record::Reach reach = reach_of(call, role);
  const int components = call.is_complex(role) ? 2 : 1, planes = call.planes(role);
  const int element_bytes = call.element_bytes(role);
  std::vector<double> values(places.size() * components);
  std::vector<std::byte> bytes(reach.bytes);
  for (int plane = 0; plane < planes; ++plane) {
    read_exactly(in, bytes.data(), bytes.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
      decode(precision, &bytes[places[i] * element_bytes - reach.first], components / planes,
             &values[i * components + plane]);
    }
  }
  return values;
}

// Sides may interleave without sharing anything, as two columns of a matrix do.
bool sides_overlap(const record::Call& call, const record::Buffers& addresses) {
  const record::Reach in = reach_of(call, Role::input), out = reach_of(call, Role::output);
  for (const auto from : std::span(addresses.in).first(call.planes(Role::input))) {
    for (const auto to : std::span(addresses.out).first(call.planes(Role::output))) {
      const auto gap = static_cast<std::int64_t>(to - from);
      if (gap + out.first >= in.first + in.bytes || gap + out.first + out.bytes <= in.first)
        continue;
      const int in_bytes = call.element_bytes(Role::input),
                out_bytes = call.element_bytes(Role::output);
      std::vector<bool> is_input(in.bytes);
      for (const auto place : places_of(call, Role::input))
        std::fill_n(is_input.begin() + (place * in_bytes - in.first), in_bytes, true);
      for (const auto place : places_of(call, Role::output)) {
        const std::int64_t start = gap + place * out_bytes - in.first;
        for (auto byte = std::max<std::int64_t>(start, 0);
             byte < std::min(start + out_bytes, in.bytes); ++byte) {
          if (is_input[byte]) return true;
        }
      }
    }
  }
  return false;
}

}  // namespace

record::SampleHeader read_sample_header(const std::filesystem::path& file) {
  std::ifstream in = os::open_to_read(file);
  record::SampleHeader header;
  read_exactly(in, &header, sizeof header);
  return header;
}

void read_sample_arrays(const std::filesystem::path& file, const Case& c, Sample& sample) {
  std::ifstream in = os::open_to_read(file);
  in.seekg(sizeof sample.header);
  sample.input = read_planes(in, sample.call, c.precision, Role::input);
  if (!sample.finished || sample.header.status != 0) return;
  sample.output = read_planes(in, sample.call, c.precision, Role::output);
  if (sample.call.inplace) return;
  sample.input_after = read_planes(in, sample.call, c.precision, Role::input);
  sample.overlaps = sides_overlap(sample.call, sample.header.addresses);
}

}  // namespace fftcheck
