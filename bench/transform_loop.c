// For recording.py: a loop of one small transform, on FFTW, or with -DCUFFT or -DCLFFT on those.
// It prints the seconds for one execution in the fastest of its rounds.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#if defined CUFFT
#include <cuda_runtime_api.h>
#include <cufft.h>
static cufftHandle plan;
static void *in, *out;
static int prepare(int length) {
  return cudaMalloc(&in, 8 * length) || cudaMalloc(&out, 8 * length) ||
         cufftPlan1d(&plan, length, CUFFT_C2C, 1);
}
static int execute(void) { return cufftExecC2C(plan, in, out, CUFFT_FORWARD); }
static int finish(void) { return cudaDeviceSynchronize(); }
#elif defined CLFFT
#define CL_TARGET_OPENCL_VERSION 120
#include <clFFT.h>
static clfftPlanHandle plan;
static cl_command_queue queue;
static cl_mem data;
static int prepare(int length) {
  cl_platform_id platform;
  cl_device_id device;
  clfftSetupData setup;
  const size_t points = length;
  if (clGetPlatformIDs(1, &platform, NULL) ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    return 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  data = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 8 * points, calloc(8, points), NULL);
  return clfftInitSetupData(&setup) || clfftSetup(&setup) ||
         clfftCreateDefaultPlan(&plan, context, CLFFT_1D, &points);
}
static int execute(void) {
  return clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &data, NULL, NULL);
}
static int finish(void) { return clFinish(queue); }
#else
#include <fftw3.h>
static fftw_plan plan;
static int prepare(int length) {
  // In one page-aligned block, so that both arrays lie alike in every process.
  fftw_complex* both = memset(aligned_alloc(4096, 64 * length + 4096), 0, 64 * length + 4096);
  plan = fftw_plan_dft_1d(length, both, both + length + 8, FFTW_FORWARD, FFTW_ESTIMATE);
  return plan == NULL;
}
static int execute(void) { return fftw_execute(plan), 0; }
static int finish(void) { return 0; }
#endif

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

int main(int count, char** words) {
  enum { executions = 1000 };
  if (count < 2 || prepare(atoi(words[1])) || execute() || finish()) return 1;
  double fastest = 1e9;
  for (const double end = now() + 0.2; now() < end;) {
    const double start = now();
    int failed = 0;
    for (int i = 0; i < executions; ++i) failed |= execute();
    if (failed || finish()) return 1;
    const double seconds = (now() - start) / executions;
    if (seconds < fastest) fastest = seconds;
  }
  printf("%g\n", fastest);
  return 0;
}
