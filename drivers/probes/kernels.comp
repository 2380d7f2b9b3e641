#version 450
// The probes' kernels in GLSL. They mirror kernels.cl; the worker defines the name of one.

#ifdef PROBE_F64
#define real double
#else
#define real float
#endif

layout(local_size_x_id = 0) in;
layout(std430, binding = 0) readonly buffer Input { real operands[]; };
layout(std430, binding = 1) writeonly buffer Output { real results[]; };

#ifdef probe_dot
shared real sums[gl_WorkGroupSize.x];

real group_sum(real term) {
  const uint item = gl_LocalInvocationID.x;
  sums[item] = term;
  barrier();
  for (uint count = gl_WorkGroupSize.x; count > 1; count = (count + 1) / 2) {
    if (item < count / 2) sums[item] += sums[item + (count + 1) / 2];
    barrier();
  }
  return sums[0];
}
#endif

void main() {
  const uint i = gl_GlobalInvocationID.x;
  const real a = operands[3 * i], b = operands[3 * i + 1], c = operands[3 * i + 2];
#if defined(probe_add)
  results[i] = a + b;
#elif defined(probe_mul)
  results[i] = a * b;
#elif defined(probe_add_or_mul)
  results[i] = c == 0 ? a + b : a * b;
#elif defined(probe_fma)
  results[i] = fma(a, b, c);
#elif defined(probe_div)
  results[i] = a / b;
#elif defined(probe_sqrt)
  results[i] = sqrt(a);
// Vulkan has only one sine, which is the one that fast-math FFTs use.
#elif defined(probe_sin) || defined(probe_sin_native)
  results[i] = sin(a);
#elif defined(probe_cos) || defined(probe_cos_native)
  results[i] = cos(a);
#elif defined(probe_saxpy)
  results[i] = a * b + c;
#elif defined(probe_dot)
  results[i] = group_sum(a * b);
#else
#error there is no such kernel
#endif
}
