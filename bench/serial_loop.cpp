// serial-loop FIRST LAST: the plain way to check cuFFT at each length, with none of fftcheck's
// code.
#include <cuda_runtime.h>
#include <cufft.h>
#include <fftw3.h>

#include <complex>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

namespace {

void require(bool ok, const char* what) {
  if (ok) return;
  std::fprintf(stderr, "%s failed\n", what);
  std::exit(1);
}

long double error_at(int n, std::mt19937& random) {
  std::uniform_real_distribution<float> uniform(-0.5F, 0.5F);
  std::vector<std::complex<float>> data(n);
  for (auto& value : data) value = {uniform(random), uniform(random)};

  std::vector<std::complex<long double>> input(data.begin(), data.end()), expected(n);
  fftwl_plan reference = fftwl_plan_dft_1d(n, reinterpret_cast<fftwl_complex*>(input.data()),
                                           reinterpret_cast<fftwl_complex*>(expected.data()),
                                           FFTW_FORWARD, FFTW_ESTIMATE);
  fftwl_execute(reference);
  fftwl_destroy_plan(reference);

  const std::size_t bytes = data.size() * sizeof data[0];
  cufftComplex* device = nullptr;
  cufftHandle plan = 0;
  require(cudaMalloc(&device, bytes) == cudaSuccess, "cudaMalloc");
  require(cufftPlan1d(&plan, n, CUFFT_C2C, 1) == CUFFT_SUCCESS, "cufftPlan1d");
  require(cudaMemcpy(device, data.data(), bytes, cudaMemcpyHostToDevice) == cudaSuccess, "upload");
  require(cufftExecC2C(plan, device, device, CUFFT_FORWARD) == CUFFT_SUCCESS, "cufftExecC2C");
  require(cudaMemcpy(data.data(), device, bytes, cudaMemcpyDeviceToHost) == cudaSuccess,
          "download");
  require(cufftDestroy(plan) == CUFFT_SUCCESS && cudaFree(device) == cudaSuccess, "release");

  long double error = 0, size = 0;
  for (int i = 0; i < n; ++i) {
    error += std::norm(std::complex<long double>(data[i]) - expected[i]);
    size += std::norm(expected[i]);
  }
  return std::sqrt(error / size);
}

}  // namespace

int main(int argc, char** argv) {
  require(argc == 3, "reading FIRST and LAST");
  std::mt19937 random(1);
  for (int n = std::atoi(argv[1]); n <= std::atoi(argv[2]); ++n)
    require(error_at(n, random) < 2e-6, "the comparison");
}
