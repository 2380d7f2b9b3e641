// The FFTW worker.
#include "drivers/fftw/fftw_driver.hpp"
#include "drivers/worker.hpp"

int main() { return fftcheck::serve<fftcheck::FftwDriver>(); }
