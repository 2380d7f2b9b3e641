#include "drivers/clfft/parameters.hpp"

#include "cases/layout.hpp"
#include "cases/lengths.hpp"
#include "drivers/gpu/mapping.hpp"

namespace fftcheck::clfft {

Parameters parameters_for(const Case& step, const Arithmetic& arithmetic) {
  require_plain_transform(step, "clFFT");
  decline_if(is_half(step.precision), "clFFT has no half precision");
  require_precision(step, arithmetic);
  decline_if(!is_smooth(step, 13), "clFFT takes no length with a prime factor above 13");
  decline_if(step.in.offset != 0 || step.out.offset != 0, "clFFT has no offsets");

  Parameters p;
  p.double_precision = step.precision == Precision::f64;
  p.inplace = step.inplace;
  p.batch = step.batch;
  if (is_halved(step.kind)) {
    p.in.elements = step.kind == Kind::r2c ? Elements::real : Elements::hermitian;
    p.out.elements = step.kind == Kind::r2c ? Elements::hermitian : Elements::real;
  }
  for (const Axis& axis : listed_axes(step)) {
    p.lengths.push_back(axis.length);
    p.in.strides.push_back(axis.in.stride);
    p.out.strides.push_back(axis.out.stride);
  }
  p.in.distance = batch_distance(step, &Axis::in);
  p.out.distance = batch_distance(step, &Axis::out);
  return p;
}

}  // namespace fftcheck::clfft
