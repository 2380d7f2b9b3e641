// Exports two of FFTW's planners, for transforms of length 2 whose second output is wrong if their
// first input is 100.
#include <stdlib.h>

typedef struct {
  double *in, *out;
  int real_output, stride;
} Plan;

static Plan* keep(Plan plan) {
  Plan* kept = malloc(sizeof plan);
  return *kept = plan, kept;
}

Plan* fftw_plan_dft_c2r_1d(int length, double* in, double* out) {
  return keep((Plan){in, out, 1, 1});
}

Plan* fftw_plan_guru_dft(int rank, int* dims, int batch_rank, int* batch, double* in, double* out) {
  return keep((Plan){in, out, 0, dims[1]});
}

void fftw_execute(Plan* plan) {
  const double *first = plan->in, *second = first + 2 * plan->stride;
  double* other = plan->out + (plan->real_output ? 1 : 2 * plan->stride);
  for (int part = 0; part < 2 - plan->real_output; ++part) {
    plan->out[part] = first[part] + second[part];
    other[part] = first[0] == 100 ? 1e6 : first[part] - second[part];
  }
}
