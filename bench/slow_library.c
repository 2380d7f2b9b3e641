// Stands in front of cuFFT or FFTW, and wastes DELAY seconds in each execution of a plan whose
// batch is BATCH. slowdown.py defines both. Only the latest plan is remembered, since a case has
// one.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>
#include <time.h>

static int slow;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// It spins, since a sleep is never as short as a transform.
static void dawdle(void) {
  if (!slow) return;
  for (const double start = now(); now() - start < DELAY;) continue;
}

#ifdef CUFFT
int cufftXtMakePlanMany(int plan, int rank, long long* n, long long* inembed, long long istride,
                        long long idist, int in_type, long long* onembed, long long ostride,
                        long long odist, int out_type, long long batch, size_t* work, int type) {
  __typeof__(cufftXtMakePlanMany)* real = dlsym(RTLD_NEXT, __func__);
  const int status = real(plan, rank, n, inembed, istride, idist, in_type, onembed, ostride, odist,
                          out_type, batch, work, type);
  slow = batch == BATCH;
  return status;
}

int cufftXtExec(int plan, void* in, void* out, int sign) {
  static __typeof__(cufftXtExec)* real;
  if (!real) real = dlsym(RTLD_NEXT, __func__);
  dawdle();
  return real(plan, in, out, sign);
}
#else
void* fftwf_plan_many_dft(int rank, const int* n, int batch, void* in, const int* inembed,
                          int istride, int idist, void* out, const int* onembed, int ostride,
                          int odist, int sign, unsigned flags) {
  __typeof__(fftwf_plan_many_dft)* real = dlsym(RTLD_NEXT, __func__);
  slow = batch == BATCH;
  return real(rank, n, batch, in, inembed, istride, idist, out, onembed, ostride, odist, sign,
              flags);
}

void fftwf_execute_dft(void* plan, void* in, void* out) {
  static __typeof__(fftwf_execute_dft)* real;
  if (!real) real = dlsym(RTLD_NEXT, __func__);
  dawdle();
  real(plan, in, out);
}
#endif
