// A plain program that meets a fault of cuFFT 12.0: two long real rows in half precision, in place.
#include <cuda_runtime_api.h>
#include <cufftXt.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char** words) {
  long long length = count > 1 ? atoll(words[1]) : 65536;
  const size_t values = 2 * (length + 2);
  uint16_t* host = malloc(2 * values);
  for (size_t i = 0; i < values; ++i) host[i] = (rand() & 0x83ff) | 0x2000;
  void* data;
  cudaMalloc(&data, 2 * values);
  cudaMemcpy(data, host, 2 * values, cudaMemcpyHostToDevice);
  cufftHandle plan;
  size_t work;
  cufftCreate(&plan);
  cufftXtMakePlanMany(plan, 1, &length, NULL, 1, 1, CUDA_R_16F, NULL, 1, 1, CUDA_C_16F, 2, &work,
                      CUDA_C_16F);
  cufftXtExec(plan, data, data, CUFFT_FORWARD);
  cudaMemcpy(host, data, 2 * values, cudaMemcpyDeviceToHost);
  printf("%04x\n", host[values - 4]);
  return 0;
}
