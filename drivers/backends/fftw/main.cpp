// The FFTW worker.
#include "drivers/api/worker.hpp"
#include "drivers/backends/fftw/fftw_driver.hpp"

int main() { return fftcheck::serve<fftcheck::FftwDriver>(); }
