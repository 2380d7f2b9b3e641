// The probes' kernels in CUDA, for NVRTC. They mirror kernels.cl.

#ifdef PROBE_F64
using real = double;
#else
using real = float;
#endif

#define ELEMENTWISE(name, expression)                               \
  extern "C" __global__ void name(const real* in, real* out) {      \
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;       \
    const real* operands = in + 3 * i;                              \
    [[maybe_unused]] const real a = operands[0], b = operands[1], c = operands[2]; \
    out[i] = expression;                                            \
  }

ELEMENTWISE(probe_add, a + b)
ELEMENTWISE(probe_mul, a * b)
ELEMENTWISE(probe_add_or_mul, c == 0 ? a + b : a * b)
ELEMENTWISE(probe_div, a / b)
ELEMENTWISE(probe_saxpy, a * b + c)
#ifdef PROBE_F64
ELEMENTWISE(probe_fma, fma(a, b, c))
ELEMENTWISE(probe_sqrt, sqrt(a))
ELEMENTWISE(probe_sin, sin(a))
ELEMENTWISE(probe_cos, cos(a))
#else
ELEMENTWISE(probe_fma, fmaf(a, b, c))
ELEMENTWISE(probe_sqrt, sqrtf(a))
ELEMENTWISE(probe_sin, sinf(a))
ELEMENTWISE(probe_cos, cosf(a))
ELEMENTWISE(probe_sin_native, __sinf(a))
ELEMENTWISE(probe_cos_native, __cosf(a))
#endif

extern "C" __global__ void probe_dot(const real* in, real* out) {
  extern __shared__ real sums[];
  const unsigned item = threadIdx.x, i = blockIdx.x * blockDim.x + item;
  sums[item] = in[3 * i] * in[3 * i + 1];
  __syncthreads();
  for (unsigned count = blockDim.x; count > 1; count = (count + 1) / 2) {
    if (item < count / 2) sums[item] += sums[item + (count + 1) / 2];
    __syncthreads();
  }
  out[i] = sums[0];
}
