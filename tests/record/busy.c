// Executes one plan of length 16 a known number of times: in four threads, and then in a forked
// child beside its parent. It prints what its transforms gave, and ends in the way that it is told.
#include <fftw3.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { length = 16, runs = 100000 };
static fftw_plan plan;
// Called through its address, which no entry of the linkage table stands for.
static void (*volatile execute)(const fftw_plan, fftw_complex*, fftw_complex*) = fftw_execute_dft;

static void* work(void* sum) {
  fftw_complex *in = fftw_alloc_complex(length), *out = fftw_alloc_complex(length);
  for (int run = 0; run < runs; ++run) {
    for (int i = 0; i < length; ++i) in[i][0] = 1.0 / (run + i + 1), in[i][1] = i % 3;
    execute(plan, in, out);
    *(double*)sum += out[5][1];
  }
  return NULL;
}

int main(int count, char** words) {
  plan = fftw_plan_dft_1d(length, fftw_alloc_complex(length), fftw_alloc_complex(length), -1,
                          FFTW_ESTIMATE);
  pthread_t threads[3];
  double sums[4] = {0};
  for (int i = 0; i < 3; ++i) pthread_create(&threads[i], NULL, work, &sums[i]);
  work(&sums[3]);
  for (int i = 0; i < 3; ++i) pthread_join(threads[i], NULL);
  const pid_t child = fork();
  work(&sums[0]);
  if (child == 0) _exit(0);
  wait(NULL);
  printf("%a %a\n", sums[0], sums[3]);
  fflush(stdout);
  if (count > 1 && strcmp(words[1], "crash") == 0) raise(SIGKILL);
  return 0;
}
