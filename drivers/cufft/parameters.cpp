#include "drivers/cufft/parameters.hpp"

#include <algorithm>

#include "cases/layout.hpp"
#include "cases/lengths.hpp"
#include "cases/name.hpp"
#include "drivers/gpu/mapping.hpp"

namespace fftcheck::cufft {
namespace {

constexpr std::int64_t four_billion = std::int64_t{1} << 32;

// The advanced layout has one stride, and each slower axis steps by a whole number of the faster
// one's steps.
bool embeddable(const std::vector<Axis>& axes) {
  for (std::size_t i = 1; i < axes.size(); ++i) {
    if (axes[i].in.stride % axes[i - 1].in.stride != 0) return false;
    if (axes[i].out.stride % axes[i - 1].out.stride != 0) return false;
  }
  return nested(axes);
}

Side side_of(const Case& c, const std::vector<Axis>& axes, AxisSide Axis::*which) {
  const Layout layout = which == &Axis::in ? input_layout(c) : output_layout(c);
  Side side{layout.complex,
            {},
            (axes.front().*which).stride,
            batch_distance(c, which),
            static_cast<std::uint64_t>(layout.offset) * layout.element_bytes()};
  // The basic layout is what most programs use, and the library may take another path for it.
  if (c.in.strides.empty() && c.out.strides.empty() && !c.in.distance && !c.out.distance) {
    return side;
  }
  side.embed.push_back((axes.back().*which).extent);
  for (std::size_t i = axes.size() - 1; i > 0; --i) {
    side.embed.push_back((axes[i].*which).stride / (axes[i - 1].*which).stride);
  }
  return side;
}

void require_cufft_limits(const Case& c, const Parameters& p) {
  const std::int64_t elements = points(c) * c.batch;
  if (is_half(c.precision)) {
    decline_if(!std::all_of(c.shape.begin(), c.shape.end(), is_power_of_two),
               "cuFFT's half precisions need lengths that are powers of two");
    // NVIDIA's release notes treat a single point with a stride as a transform that must work.
    decline_if(is_halved(c.kind) && points(c) > 1 && (p.in.complex ? p.out : p.in).stride != 1,
               "cuFFT's half precisions need a stride of 1 on the real side");
    decline_if(elements > four_billion, "cuFFT's half precisions take at most 2^32 elements");
  }
}

}  // namespace

Parameters parameters_for(const Case& step, Library library, const Arithmetic& arithmetic) {
  const std::string name = library == Library::cufft ? "cuFFT" : "hipFFT";
  require_plain_transform(step, name);
  decline_if(step.normalize, name + " has no scaling of its own");
  decline_if(library == Library::hipfft && step.precision == Precision::bf16, "hipFFT has no bf16");
  require_precision(step, arithmetic);

  auto axes = listed_axes(step);
  if (!embeddable(axes)) axes = sorted_axes(step, false);
  decline_if(!embeddable(axes),
             name +
                 "'s advanced layout needs the axes in the same order on both sides, and each "
                 "stride a multiple of the next smaller one");
  Parameters p{step.precision,
               {},
               side_of(step, axes, &Axis::in),
               side_of(step, axes, &Axis::out),
               step.batch};
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) p.n.push_back(axis->length);

  if (library == Library::cufft) {
    const std::uint64_t complex_bytes = 2 * format_of(step.precision).bytes;
    decline_if(p.in.offset_bytes % complex_bytes != 0 || p.out.offset_bytes % complex_bytes != 0,
               "cuFFT needs real data aligned like complex data, so an even offset");
    require_cufft_limits(step, p);
  }
  return p;
}

Promises promises_for(const Case& step, Library library) {
  Promises promises;
  if (library == Library::hipfft) {
    promises.input_preserved = !is_halved(step.kind);
    promises.gaps_preserved = false;
  } else {
    promises.input_preserved = step.kind != Kind::c2r;
  }
  return promises;
}

Facts settings_of(const Parameters& parameters) {
  const auto counts = [](const std::vector<long long>& values) {
    return shape_name({values.begin(), values.end()});
  };
  if (parameters.in.embed.empty()) return {{"layout", "basic"}};
  return {{"layout", "advanced"},
          {"n", counts(parameters.n)},
          {"inembed", counts(parameters.in.embed)},
          {"onembed", counts(parameters.out.embed)}};
}

}  // namespace fftcheck::cufft
