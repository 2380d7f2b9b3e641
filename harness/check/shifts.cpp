#include "harness/check/shifts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/text.hpp"

namespace fftcheck {
namespace {

std::vector<double> ifftshifted(const HeldArray& array, const Shape& axes) {
  std::vector<double> values(array.values.begin(), array.values.end());
  for (const auto axis : axes) {
    const std::int64_t block =
        std::accumulate(array.shape.begin() + axis, array.shape.end(),
                        std::int64_t{array.complex ? 2 : 1}, std::multiplies<>());
    const std::int64_t half = block / array.shape[axis] * (array.shape[axis] / 2);
    for (auto start = values.begin(); start != values.end(); start += block)
      std::rotate(start, start + half, start + block);
  }
  return values;
}

std::string ifftshift_call(char array, Shape axes, std::string_view side) {
  std::ranges::sort(axes);
  std::vector<std::string> numbers;
  for (const auto axis : axes) numbers.push_back(std::to_string(axis));
  return fmt::format("numpy.fft.ifftshift({}, axes=[{}]) as the {}", array, join(numbers, ", "),
                     side);
}

}  // namespace

std::optional<std::string> shift_to_undo(const Case& convention, const Reading& reading,
                                         const std::function<bool(const Reading&)>& fits) {
  // A halved axis has no negative frequencies to bring to the front.
  Shape in = convention.axes.named, out = in, every(reading.output.shape.size());
  if (has_halved_input(convention.kind)) in.pop_back();
  if (has_halved_output(convention.kind)) out.pop_back();
  std::iota(every.begin(), every.end(), 0);
  std::vector<std::pair<Shape, Shape>> shifts = {{{}, out}, {in, {}}, {in, out}};
  // Without `axes`, fftshift moves the batch too.
  if (out.size() < every.size()) shifts.emplace_back(Shape{}, every);

  for (const auto& [input_axes, output_axes] : shifts) {
    std::vector<std::string> calls;
    if (!input_axes.empty()) calls.push_back(ifftshift_call('x', input_axes, "input"));
    if (!output_axes.empty()) calls.push_back(ifftshift_call('y', output_axes, "output"));
    if (calls.empty()) continue;
    const std::vector<double> input = ifftshifted(reading.input, input_axes);
    const std::vector<double> output = ifftshifted(reading.output, output_axes);
    Reading undone = reading;
    undone.input.values = input;
    undone.output.values = output;
    if (fits(undone)) return join(calls, " and ");
  }
  return std::nullopt;
}

}  // namespace fftcheck
