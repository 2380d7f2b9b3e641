fftcheck_backend(fftw API host CONTROL TO_BUILD libfftw3-dev
                 TO_RUN "libfftw3-single3 and libfftw3-double3")

fftcheck_library(fftw_driver GLOBS fftw_driver.cpp
                 LINK fftcheck_driver fftcheck_gpu fftw::fftw3 fftw::fftw3f)
fftcheck_worker(fftw GLOBS main.cpp LINK fftcheck_fftw_driver)
