fftcheck_library(fftw_driver GLOBS fftw_driver.cpp LINK fftcheck_driver fftw::fftw3 fftw::fftw3f)
fftcheck_worker(fftw GLOBS main.cpp LINK fftcheck_fftw_driver)
