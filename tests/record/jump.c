// Jumps out of a transform from a signal handler, as an interpreter does on Ctrl-C, and goes on.
#include <fftw3.h>
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>

static sigjmp_buf prompt;
static void give_up(int number) { siglongjmp(prompt, number); }

int main(void) {
  static fftw_complex x[64];
  fftw_plan plan = fftw_plan_dft_1d(64, x, x, FFTW_FORWARD, FFTW_ESTIMATE);
  signal(SIGSEGV, give_up);
  if (sigsetjmp(prompt, 1) == 0) fftw_execute_dft(plan, NULL, NULL);
  fftw_execute(fftw_plan_dft_1d(60, x, x, FFTW_FORWARD, FFTW_ESTIMATE));
  return 0;
}
