// Sixteen interleaved transforms of length 4, written ODIST elements apart. With SIMD, FFTW stores
// aligned vectors there, though an odd distance leaves every other row unaligned.
//
//   c++ fftw_odd_distance.cpp -o fftw_odd_distance -lfftw3f && ./fftw_odd_distance ODIST
#include <fftw3.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

int main(int count, char** words) {
  const int n = 4, batch = 16, distance = count > 1 ? std::atoi(words[1]) : 13;
  fftwf_complex *in = fftwf_alloc_complex(n * batch), *out = fftwf_alloc_complex(distance * batch);
  fftwf_plan plan = fftwf_plan_many_dft(1, &n, batch, in, nullptr, batch, 1, out, nullptr, 1,
                                        distance, FFTW_BACKWARD, FFTW_ESTIMATE);
  std::memset(in, 0, sizeof *in * n * batch);
  fftwf_print_plan(plan);
  std::fflush(stdout);
  fftwf_execute(plan);
  std::puts(" ran");
}
