// Faults in zeros and convolutions.
#include <algorithm>

#include "tests/fault/fused.hpp"
#include "tests/fault/modelled.hpp"

namespace fftcheck::fault {
namespace {

std::vector<Complex> without(const Zeros& zeros, const Execution& run) {
  const Shape& extents = run.step.source.extents;
  std::vector<Complex> values = run.input;
  for (const ZeroRange& range : zeros) {
    std::int64_t inner = 1;
    for (std::int64_t axis = range.axis + 1; axis < std::ssize(extents); ++axis)
      inner *= extents[axis];
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
      const std::int64_t index = i / inner % extents[range.axis];
      if (index >= range.from && index <= range.to) values[i] = 0;
    }
  }
  return values;
}

// Changes each range of the input before it is applied.
template <class Change>
ValueFault with_ranges(Change change) {
  return [change](const Fault& /*fault*/, Execution& run) {
    Zeros zeros = run.step.source_zeros();
    std::for_each(zeros.begin(), zeros.end(), change);
    if (!zeros.empty()) run.output = fused_output(run, zeros, run.filter);
  };
}

void conjugate_filter(const Fault& /*fault*/, Execution& run) {
  std::vector<Complex> filter = run.filter;
  for (auto& value : filter) value = std::conj(value);
  if (!filter.empty()) run.output = fused_output(run, run.step.source_zeros(), filter);
}

void convolve_first_item(const Fault& /*fault*/, Execution& run) {
  if (run.filter.empty()) return;
  const std::int64_t second = points(run.step);
  std::copy(run.input.begin() + second, run.input.end(), run.output.begin() + second);
}

}  // namespace

std::vector<Complex> fused_output(const Execution& run, const Zeros& zeros,
                                  const std::vector<Complex>& filter) {
  if (filter.empty()) return own_transform(run.step, without(zeros, run), {});
  Case each = static_cast<const Case&>(run.step);
  each.kind = Kind::c2c;
  std::vector<Complex> product = own_transform(each, without(zeros, run), {});
  const std::vector<Complex> response = own_transform(each, filter, {});
  for (std::size_t i = 0; i < product.size(); ++i) product[i] *= response[i];
  each.inverse = each.normalize = true;
  return own_transform(each, product, {});
}

ValueFaults fused_faults() {
  return {{"read-last-zero", with_ranges([](ZeroRange& range) { --range.to; })},
          {"early-zeros", with_ranges([](ZeroRange& range) { --range.from; })},
          {"conjugate-filter", conjugate_filter},
          {"convolve-first-item", convolve_first_item}};
}

}  // namespace fftcheck::fault
