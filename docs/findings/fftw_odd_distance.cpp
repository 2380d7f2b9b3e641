// Interleaved short transforms, written ODIST elements apart. With SIMD, FFTW stores aligned
// vectors there, though an odd distance leaves every other row unaligned.
//
//   c++ fftw_odd_distance.cpp -o fftw_odd_distance -lfftw3f
//   ./fftw_odd_distance [ODIST [LENGTH [BATCH]]]
#include <fftw3.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

int main(int count, char** words) {
  const auto given = [&](int i, int otherwise) {
    return count > i ? std::atoi(words[i]) : otherwise;
  };
  const int distance = given(1, 13), n = given(2, 4), batch = given(3, 16);
  fftwf_complex *in = fftwf_alloc_complex(n * batch), *out = fftwf_alloc_complex(distance * batch);
  fftwf_plan plan = fftwf_plan_many_dft(1, &n, batch, in, nullptr, batch, 1, out, nullptr, 1,
                                        distance, FFTW_BACKWARD, FFTW_ESTIMATE);
  std::memset(in, 0, sizeof *in * n * batch);
  fftwf_print_plan(plan);
  std::fflush(stdout);
  fftwf_execute(plan);
  std::puts(" ran");
}
