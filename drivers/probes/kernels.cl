// The probes' kernels in OpenCL C. Work-item i reads three operands and writes one result.

#ifdef PROBE_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
#else
typedef float real;
#endif

#define ELEMENTWISE(name, expression)                             \
  kernel void name(global const real* in, global real* out) {     \
    const size_t i = get_global_id(0);                            \
    const real a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2]; \
    out[i] = expression;                                          \
  }

ELEMENTWISE(probe_add, a + b)
ELEMENTWISE(probe_mul, a * b)
ELEMENTWISE(probe_add_or_mul, c == 0 ? a + b : a * b)
ELEMENTWISE(probe_fma, fma(a, b, c))
ELEMENTWISE(probe_mad, mad(a, b, c))
ELEMENTWISE(probe_div, a / b)
ELEMENTWISE(probe_sqrt, sqrt(a))
ELEMENTWISE(probe_sin, sin(a))
ELEMENTWISE(probe_cos, cos(a))
ELEMENTWISE(probe_saxpy, a * b + c)
#ifndef PROBE_F64
ELEMENTWISE(probe_sin_native, native_sin(a))
ELEMENTWISE(probe_cos_native, native_cos(a))
#endif

// Each round folds the upper part onto the lower, which is the larger if the count is odd. Every
// item then reports its group's sum.
kernel void probe_dot(global const real* in, global real* out, local real* sums) {
  const size_t i = get_global_id(0);
  const uint item = get_local_id(0);
  sums[item] = in[3 * i] * in[3 * i + 1];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint count = get_local_size(0); count > 1; count = (count + 1) / 2) {
    if (item < count / 2) sums[item] += sums[item + (count + 1) / 2];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = sums[0];
}
