#include "cases/case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "cases/input_spec.hpp"
#include "cases/layout.hpp"

namespace fftcheck {
namespace {

void check_shape(const Case& c) {
  if (c.shape.empty() || c.shape.size() > max_rank) {
    throw UsageError(fmt::format("a shape has 1 to {} axes, not {}", max_rank, c.shape.size()));
  }
  if (c.batch < 1 || c.repeat < 1 || *std::min_element(c.shape.begin(), c.shape.end()) < 1) {
    throw UsageError("lengths, batch and repeat must be at least 1");
  }
  std::int64_t elements = c.batch;
  for (const auto length : c.shape) elements = checked_product(elements, length);
}

void check_combination(const Case& c) {
  const auto refuse_if = [](bool condition, const char* message) {
    if (condition) throw InapplicableError(message);
  };
  refuse_if(c.inverse && c.kind != Kind::c2c,
            "'inverse' is for c2c only: c2r undoes r2c, and types 2 and 3 undo each other");
  refuse_if(c.roundtrip && is_backward(c),
            "'roundtrip' starts with the forward transform: use r2c, or c2c without 'inverse'");
  refuse_if(c.normalize && !is_backward(c) && !c.roundtrip,
            "'normalize' scales a backward transform: use it with 'inverse', c2r or 'roundtrip'");
  refuse_if(!c.hermitian && c.kind != Kind::c2r, "'hermitian=no' is for c2r only");
  refuse_if(c.kind == Kind::dct1 && std::count(c.shape.begin(), c.shape.end(), 1) > 0,
            "dct1 is undefined at length 1: make every axis at least 2");
}

}  // namespace

Kind inverse_kind(Kind kind) {
  switch (kind) {
    case Kind::r2c: return Kind::c2r;
    case Kind::c2r: return Kind::r2c;
    case Kind::dct2: return Kind::dct3;
    case Kind::dct3: return Kind::dct2;
    case Kind::dst2: return Kind::dst3;
    case Kind::dst3: return Kind::dst2;
    default: return kind;
  }
}

Case canonical(Case c) {
  check_shape(c);
  check_combination(c);
  settle_placements(c);
  settle_input(c);
  return c;
}

std::int64_t points(const Case& c) {
  return std::accumulate(c.shape.begin(), c.shape.end(), std::int64_t{1}, std::multiplies<>());
}

double roundtrip_scale(const Case& c) {
  const std::int64_t shift = c.kind == Kind::dct1 ? -1 : c.kind == Kind::dst1 ? 1 : 0;
  double scale = 1;
  for (const auto length : c.shape) {
    scale *= static_cast<double>(is_r2r(c.kind) ? 2 * (length + shift) : length);
  }
  return scale;
}

std::vector<Case> steps(const Case& c) {
  if (!c.roundtrip) return {c};
  Case forward = c;
  forward.roundtrip = false;
  Case backward = forward;
  forward.normalize = false;
  backward.kind = inverse_kind(c.kind);
  backward.inverse = c.kind == Kind::c2c;
  std::swap(backward.in, backward.out);
  return {forward, backward};
}

}  // namespace fftcheck
