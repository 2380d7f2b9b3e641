fftcheck_library(reference GLOBS *.cpp LINK fftcheck_inputs OPTIMISED)
target_link_libraries(fftcheck_reference PRIVATE fftw::fftw3l_threads fftw::fftw3l)
